#pragma once

#include "dsp/array.h"

namespace unbraid {

/// The band-limited values of `signals` at `first + t · step`, for t up to `length`. The filter takes in
/// `reach` samples on each side; samples outside the signals count as zero.
Signals resample(const Signals& signals, double first, double step, int length, int reach);

}  // namespace unbraid

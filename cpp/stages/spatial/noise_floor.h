#pragma once

#include "dsp/stft.h"

namespace unbraid {

/// Gives the last class the share of each point that is its bin's steady floor, and the others the rest.
void giveFloorToLast(const Spectrogram& x, Weights& masks);

}  // namespace unbraid

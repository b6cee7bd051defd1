#pragma once

#include "methods/method.h"
#include "stages/alignment/alignment.h"

namespace unbraid {

/// Runs the alignment that the `alignment` option names, and reports its result. `shares` are the posteriors
/// or power ratios of the points of `x`.
Permutations align(const Problem& problem, const Spectrogram& x, const Weights& shares, Report& report);

/// Orders the columns of each bin's mixing matrix.
void permuteColumns(const Permutations& order, BinMatrices& mixing);

}  // namespace unbraid

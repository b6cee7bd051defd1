// Bins fitted one by one number their sources in any order. Alignment finds one order for all, from the fact
// that a source is active at the same times in every bin.
#pragma once

#include "dsp/matrices.h"
#include "dsp/stft.h"

namespace unbraid {

/// [bin][source]: the layer that holds this source in this bin.
using Permutations = Array2<int>;

/// Finds each source's activity in the band where speech is clearest, grows that band outwards, and then
/// settles every bin against its neighbours and harmonics. `activity` is posteriors or power ratios.
Permutations alignByGrowing(const Weights& activity, double binHertz, std::uint32_t seed);

/// Only the upward growth, from bins that are in order already.
Permutations alignUpwards(const Weights& activity, int alignedBins);

void permute(const Permutations& order, Weights& weights);
void permute(const Permutations& order, BinMatrices& perSource);

}  // namespace unbraid

// How a track's level moves, and whether two tracks' levels move as one.
#pragma once

#include <span>
#include <vector>

namespace unbraid {

/// The level of each whole block.
std::vector<float> envelopeOf(std::span<const float> samples, int blockSize);

/// Whether two envelopes agree by more than those of independent sources would.
bool riseAndFallTogether(std::span<const float> a, std::span<const float> b);

}  // namespace unbraid

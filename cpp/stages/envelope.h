// How a track's level moves, and whether two tracks' levels move as one.
#pragma once

#include <Eigen/Core>
#include <span>

namespace unbraid {

/// The level of each block. `scale` keeps the squares within a float's range.
Eigen::ArrayXf envelopeOf(std::span<const float> samples, int blockSize, float scale = 1);

/// Whether the two agree by more than independent sources would.
bool riseAndFallTogether(const Eigen::ArrayXf& a, const Eigen::ArrayXf& b);

}  // namespace unbraid

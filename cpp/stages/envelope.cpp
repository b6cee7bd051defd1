#include "stages/envelope.h"

namespace unbraid {

Eigen::ArrayXf envelopeOf(std::span<const float> samples, int blockSize, float scale) {
  const int size = std::max(8, blockSize);
  Eigen::ArrayXf levels(samples.size() / size);
  for (int b = 0; b < levels.size(); ++b) {
    levels[b] = (Eigen::VectorXf::Map(&samples[static_cast<std::size_t>(b) * size], size) * scale).norm();
  }
  return levels;
}

bool riseAndFallTogether(const Eigen::ArrayXf& a, const Eigen::ArrayXf& b) {
  constexpr float kAlike = 0.35F;  // a correlation
  const auto shapeOf = [](const Eigen::ArrayXf& levels) -> Eigen::VectorXf {
    return (levels - levels.mean()).matrix().normalized();
  };
  // Over a short clip, levels agree by chance.
  return shapeOf(a).dot(shapeOf(b)) >= kAlike + 1.5F / std::sqrt(static_cast<float>(a.size()));
}

}  // namespace unbraid

#include "live/leakage.h"

#include <algorithm>

namespace unbraid {
namespace {

constexpr float kLowShare = 0.1F;   // of the frames, at most, in which a source is taken to be alone
constexpr float kMargin = 4;        // leakage is often this much above its low mark
constexpr float kFollowing = 0.5F;  // per frame

}  // namespace

Leakage::Leakage(int quads, int sources, int capacity)
    : leaks_(Eigen::MatrixXf::Identity(sources, sources)),
      powers_(quads, sources),
      levels_(sources),
      ratios_(capacity) {}

void Leakage::learn(std::span<const Lane> energies, int frames) {
  const int sources = powers_.columns();
  const auto energy = [&](int t, int n) { return energies[t / kLanes * sources + n][t % kLanes]; };
  for (int n = 0; n < sources; ++n) {
    for (int i = 0; i < sources; ++i) {
      if (i == n) continue;
      for (int t = 0; t < frames; ++t) ratios_[t] = energy(t, i) / (energy(t, n) + 1e-20F);
      const auto low = ratios_.begin() + static_cast<int>(kLowShare * frames) / (sources - 1);
      std::nth_element(ratios_.begin(), low, ratios_.begin() + frames);
      leaks_(n, i) = kMargin * *low;
    }
  }
}

void Leakage::follow(const Frame& outputs, int voters) {
  for (int n = 0; n < powers_.columns(); ++n) {
    Lane total = {};
    for (int quad = 0; quad < outputs.rows(); ++quad) {
      powers_[quad][n] += kFollowing * (norm(outputs[quad][n]) + 1e-12F - powers_[quad][n]);
      if (quad < voters) total += powers_[quad][n];
    }
    levels_[n] = sum(total) / static_cast<float>(voters * kLanes);
  }
}

void Leakage::share(int quad, Lane* shares) const {
  const int sources = powers_.columns();
  // A bin's own power is noisy and the frame's is coarse; their geometric mean does better than either.
  std::array<Lane, kMaxSources> powers;
  for (int n = 0; n < sources; ++n) powers[n] = sqrt(powers_[quad][n]) * std::sqrt(levels_[n]);
  for (int i = 0; i < sources; ++i) {
    Lane total = {};
    for (int n = 0; n < sources; ++n) {
      const Lane claim = min(leaks_(n, i) * (powers[n] / powers[i]), splat(1e9F));
      total += shares[n * sources + i] = claim * claim;
    }
    const Lane scale = 1.F / total;
    for (int n = 0; n < sources; ++n) shares[n * sources + i] *= scale;
  }
}

}  // namespace unbraid

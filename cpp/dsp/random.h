#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace unbraid {

/// Draws the same numbers on every platform, which the standard distributions do not promise.
class Random {
 public:
  /// Independent pieces of one job pass their index as `stream`, so that their order does not matter.
  explicit Random(std::uint32_t seed, std::uint32_t stream = 0) : engine_(seed * 0x9e3779b9U + stream) {}

  /// In (0, 1).
  float uniform() { return (static_cast<float>(engine_() >> 9) + 0.5F) / (1 << 23); }
  /// In [0, count).
  int below(int count) { return static_cast<int>(engine_() % count); }
  float normal() {
    const float radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi_v<float> * uniform());
  }

 private:
  std::mt19937 engine_;
};

}  // namespace unbraid

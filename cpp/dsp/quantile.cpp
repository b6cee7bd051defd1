#include "dsp/quantile.h"

#include <algorithm>

namespace unbraid {

float quantile(std::vector<float> values, float share) {
  const auto place = values.begin() + static_cast<int>(share * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

float quantile(std::span<const Lane> values, std::span<const Lane> weights, float share) {
  Lane lows = splat(1e30F), highs = -lows, total = {};
  for (int g = 0; g < values.size(); ++g) {
    lows = weights[g] > 0 ? min(lows, values[g]) : lows;
    highs = weights[g] > 0 ? max(highs, values[g]) : highs;
    total += weights[g];
  }
  if (sum(total) == 0) return 0;
  float low = std::min({lows[0], lows[1], lows[2], lows[3]});
  float high = std::max({highs[0], highs[1], highs[2], highs[3]});
  for (int step = 0; step < 20; ++step) {
    const float middle = (low + high) / 2;
    Lane below = {};
    for (int g = 0; g < values.size(); ++g) below += values[g] <= middle ? weights[g] : Lane{};
    (sum(below) < share * sum(total) ? low : high) = middle;
  }
  return high;
}

}  // namespace unbraid

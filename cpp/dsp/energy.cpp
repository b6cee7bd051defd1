#include "dsp/energy.h"

#include <numeric>

#include "dsp/lanes.h"

namespace unbraid {

double energyOf(std::span<const float> samples) {
  constexpr int kBlock = 512;  // short partial sums keep the rounding error of a long signal small
  double total = 0;
  for (; samples.size() >= kBlock; samples = samples.subspan(kBlock)) {
    DoubleLane low{}, high{};
    for (int t = 0; t < kBlock; t += 4) {
      const DoubleLane a{samples[t], samples[t + 1]}, b{samples[t + 2], samples[t + 3]};
      low += a * a, high += b * b;
    }
    total += (low + high)[0] + (low + high)[1];
  }
  return std::accumulate(samples.begin(), samples.end(), total,
                         [](double sum, double sample) { return sum + sample * sample; });
}

}  // namespace unbraid

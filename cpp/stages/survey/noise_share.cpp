#include "stages/survey/noise_share.h"

#include <numeric>

#include "dsp/bin_algebra.h"
#include "dsp/quantile.h"

namespace unbraid {

float noiseShare(const Snapshot& snapshot) {
  constexpr int kBins = 16;  // enough that the power of steady noise varies little between frames
  const Pieces bands{snapshot.band.size(), kBins};
  std::vector<float> spreads;
  float noise = 0, total = 1e-20F;
  for (int b = 0; b < bands.pieces(); ++b) {
    Weights power(1, snapshot.power.frames(), 1);
    for (int f = bands[b].first; f < bands[b].last; ++f) {
      for (int g = 0; g < power.groups(); ++g) power[0][g] += snapshot.power[snapshot.band.first + f][g];
    }
    const std::vector<float> levels = framesOf(power, 0);
    const float quiet = quantile(levels, 0.25F);
    spreads.push_back(quiet / (quantile(levels, 0.03F) + 1e-20F));
    noise += quiet * static_cast<float>(levels.size());
    total += std::reduce(levels.begin(), levels.end());
  }
  // Without a floor, the quietest frames are far quieter than the quiet ones.
  return quantile(spreads, 0.5F) < 1.8F ? noise / total : 0;
}

}  // namespace unbraid

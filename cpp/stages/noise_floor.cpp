#include "stages/noise_floor.h"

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

void giveFloorToLast(const Spectrogram& x, Weights& masks) {
  Weights power = powerOf(x), smooth = power;
  blur(power, smooth);
  blur(smooth, power);
  const int last = masks.layers() - 1;
  for (int f = 0; f < masks.bins(); ++f) {
    const float floor = 2.2F * quantile(framesOf(power, f), 0.2F);  // about the top of the noise's own range
    for (int g = 0; g < x.groups(); ++g) {
      Lane* mask = masks.at(f, g);
      mask[last] = min(floor / (power[f][g] + 1e-20F), splat(0.99F));
      const Lane scale = (1.F - mask[last]) / std::accumulate(mask, mask + last, splat(1e-20F));
      for (int n = 0; n < last; ++n) mask[n] *= scale;
    }
  }
}

}  // namespace unbraid

#include "stages/spatial/noise_floor.h"

#include <numeric>

#include "dsp/bin_algebra.h"
#include "dsp/quantile.h"

namespace unbraid {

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

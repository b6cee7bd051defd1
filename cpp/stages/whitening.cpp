#include "stages/whitening.h"

#include "dsp/bin_algebra.h"

namespace unbraid {

Whitened whiten(Spectrogram x, int components, float floor) {
  const int m = x.layers(), k = components > 0 ? components : m, bins = x.bins();
  Whitened white{{}, {bins, 1, k, m}, {bins, 1, m, k}, std::vector<float>(bins)};
  if (k < m) white.x = Spectrogram(bins, x.frames(), k);
  for (int f = 0; f < bins; ++f) {
    const Eigenpairs principal = eigenpairs(covariance(x, f));
    const float least = floor * principal.values[0] + 1e-12F;
    for (int i = 0; i < k; ++i) {
      const float deviation = std::sqrt(std::max(principal.values[i], least));
      white.analysis(f).row(i) = principal.vectors.col(i).adjoint() / deviation;
      white.synthesis(f).col(i) = principal.vectors.col(i) * deviation;
    }
    white.power[f] = principal.values.sum();
    transform(white.analysis(f), x, f, k < m ? white.x : x);
  }
  if (k == m) white.x = std::move(x);
  return white;
}

}  // namespace unbraid

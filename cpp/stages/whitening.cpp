#include "stages/whitening.h"

#include "dsp/bin_algebra.h"

namespace unbraid {

Task<Whitened> whiten(Spectrogram x, Team& team, int components, float floor) {
  const int m = x.layers(), k = components > 0 ? components : m, bins = x.bins();
  Whitened white{{}, {bins, 1, k, m}, {bins, 1, m, k}, {bins, 1}};
  const auto decompose = [&](Range band) {
    for (int f = band.first; f < band.last; ++f) {
      const Eigenpairs principal = eigenpairs(covariance(x, f));
      const float least = floor * principal.values[0] + 1e-12F;
      for (int i = 0; i < k; ++i) {
        const float deviation = std::sqrt(std::max(principal.values[i], least));
        white.analysis(f).row(i) = principal.vectors.col(i).adjoint() / deviation;
        white.synthesis(f).col(i) = principal.vectors.col(i) * deviation;
      }
      white.power[f][0] = principal.values.sum();
    }
  };
  co_await team.forEach({bins, kBandBins}, decompose, white.analysis, white.synthesis, white.power);
  white.x = transformed(white.analysis, std::move(x));
  co_return white;
}

}  // namespace unbraid

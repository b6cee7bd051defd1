#include "dsp/bin_algebra.h"

#include "dsp/hermitian.h"

namespace unbraid {

Matrix covariance(const Spectrogram& x, int bin, const Weights* weights, int layer) {
  return withSize<4>(x.layers(), [&]<class S>(S m) {
    auto total = Hermitian<S>::zero(m);
    const float share = 1.F / static_cast<float>(x.frames());
    for (int g = 0; g < x.groups(); ++g) {
      const Lane weight = weights != nullptr ? weights->at(bin, g)[layer] : splat(1);
      total.addScaled(weight * share, Hermitian<S>::outer(m, x.at(bin, g)));
    }
    return total.total();
  });
}

void transform(const Matrix& matrix, const Spectrogram& x, int bin, Spectrogram& y) {
  withSize(x.layers(), [&]<class S>(S m) {
    const int outputs = y.layers();
    std::array<LaneVector<S>, kMaxChannels> rows;
    for (int i = 0; i < outputs; ++i) {
      for (int j = 0; j < m; ++j) rows[i][j] = splat(matrix(i, j));
    }
    const ComplexLane* from = x.at(bin);
    ComplexLane* to = y.at(bin);
    for (int g = x.groups(); g > 0; --g, from += m, to += outputs) {
      LaneVector<S> point;
      for (int j = 0; j < m; ++j) point[j] = from[j];
      for (int i = 0; i < outputs; ++i) {
        ComplexLane total = rows[i][0] * point[0];
        for (int j = 1; j < m; ++j) total += rows[i][j] * point[j];
        to[i] = total;
      }
    }
  });
}

}  // namespace unbraid

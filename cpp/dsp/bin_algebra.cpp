#include "dsp/bin_algebra.h"

#include "dsp/hermitian.h"

namespace unbraid {

Matrix covariance(const Spectrogram& x, int bin, const Weights* weights, int layer) {
  if (weights == nullptr) return weightedCovariance(x, bin, x.layers(), nullptr);
  return weightedCovariance(x, bin, x.layers(), weights->at(bin) + layer, weights->layers());
}

Matrix weightedCovariance(const Spectrogram& x, int bin, int size, const Lane* weights, int stride) {
  return withSize(size, [&]<class S>(S m) {
    auto total = Hermitian<S>::zero(m);
    const float share = 1.F / static_cast<float>(x.frames());
    for (int g = 0; g < x.groups(); ++g) {
      const Lane weight = weights != nullptr ? weights[g * stride] : splat(1);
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

Spectrogram transformed(const BinMatrices& matrices, Spectrogram x) {
  const bool inPlace = matrices.height() == x.layers();
  Spectrogram y = inPlace ? Spectrogram() : Spectrogram(x.bins(), x.frames(), matrices.height());
  for (int f = 0; f < x.bins(); ++f) transform(matrices(f), x, f, inPlace ? x : y);
  return inPlace ? std::move(x) : std::move(y);
}

Weights powerOf(const Spectrogram& x) {
  Weights power(x.bins(), x.frames(), 1);
  for (std::size_t i = 0; i < power.all().size(); ++i)
    power.all()[i] = powerOf(&x.all()[i * x.layers()], x.layers());
  return power;
}

std::vector<float> framesOf(const Weights& layer, int bin) {
  const std::span<const float> values = floatsIn(layer[bin]).first(layer.frames());
  return {values.begin(), values.end()};
}

void blur(const Weights& from, Weights& to) {
  const int layers = from.layers(), size = from.columns();
  for (int f = 0; f < from.bins(); ++f) {
    const Lane* below = from.at(std::max(f - 1, 0));
    const Lane* here = from.at(f);
    const Lane* above = from.at(std::min(f + 1, from.bins() - 1));
    const auto column = [&](int i) { return (below[i] + above[i] + here[i] + here[i]) * (1.F / 16); };
    Lane* out = to.at(f);
    for (int n = 0; n < layers; ++n) {
      Lane now = column(n), before = splat(now[0]);
      for (int i = n; i < size; i += layers) {
        const Lane after = i + layers < size ? column(i + layers) : splat(now[3]);
        out[i] = earlier(before, now) + now + now + later(now, after);
        before = now, now = after;
      }
    }
  }
}

void normalise(Weights& weights) {
  for (std::size_t first = 0; first < weights.all().size(); first += weights.layers()) {
    const std::span<Lane> point = weights.all().subspan(first, weights.layers());
    Lane total = {};
    for (Lane& weight : point) total += weight += 1e-20F;
    const Lane scale = 1.F / total;
    for (Lane& weight : point) weight *= scale;
  }
}

}  // namespace unbraid

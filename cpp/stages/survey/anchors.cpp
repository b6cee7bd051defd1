#include "stages/survey/anchors.h"

#include "dsp/bin_algebra.h"
#include "dsp/dots.h"
#include "dsp/hermitian.h"
#include "dsp/random.h"

namespace unbraid {
namespace {

/// Fills m² rows with the centred directions z zᴴ of one bin, and adds their squares to `lengths`.
[[gnu::noinline]] void describeBin(const Spectrogram& x, int bin, const Lane* trust, Size<0> m,
                                   Lane* features, std::vector<Lane>& lengths) {
  const int groups = x.groups();
  Lane trusted = {};
  for (int g = 0; g < groups; ++g) {
    const auto direction = Hermitian<Size<0>>::direction(m, x.at(bin, g));
    for (int k = 0; k < m * m; ++k) features[k * groups + g] = direction.packed[k] * trust[g];
    trusted += trust[g];
  }
  for (int k = 0; k < m * m; ++k, features += groups) {
    const float mean = sum(std::reduce(features, features + groups, Lane{})) / (sum(trusted) + 1e-9F);
    const float scale = k % (m + 1) == 0 ? 1 : std::numbers::sqrt2_v<float>;
    for (int g = 0; g < groups; ++g) {
      features[g] = (features[g] - mean * trust[g]) * scale;
      lengths[g] += features[g] * features[g];
    }
  }
}

/// [frame][axis]: subspace iteration on the frames' similarities, less each frame's similarity to itself.
Eigen::MatrixXf placesOf(const Snapshot& snapshot, const Weights& trust, Size<0> m, int axes,
                         std::uint32_t seed) {
  constexpr int kSteps = 5;
  const int frames = trust.groups() * kLanes;
  Array2<Lane> features(groupsOf(snapshot.band.size(), 2) * m * m, trust.groups());  // of every other bin
  std::vector<Lane> lengths(trust.groups());
  for (int f = snapshot.band.first, row = 0; f < snapshot.band.last; f += 2, row += m * m) {
    describeBin(snapshot.white.x, f, trust.at(f), m, features[row].data(), lengths);
  }
  Random random(seed);
  Eigen::MatrixXf places(frames, axes);
  Eigen::VectorXf strengths(axes);
  for (float& value : places.reshaped()) value = random.normal();
  for (int step = 0; step < kSteps; ++step) {
    Eigen::MatrixXf next = -(Eigen::VectorXf::Map(floatsIn(lengths).data(), frames).asDiagonal() * places);
    for (int d = 0; d < features.rows(); ++d) {
      const std::span<const float> feature = floatsIn(features[d]);
      for (int n = 0; n < axes; ++n) addScaled(feature, dot(feature, &places(0, n)), &next(0, n));
    }
    for (int n = 0; n < axes; ++n) {
      for (int k = 0; k < n; ++k) next.col(n) -= places.col(k).dot(next.col(n)) * places.col(k);
      strengths[n] = next.col(n).norm() + 1e-12F;
      places.col(n) = next.col(n) / strengths[n];
    }
  }
  return places * strengths.cwiseSqrt().asDiagonal();
}

}  // namespace

Weights priorsFromAnchors(const Snapshot& snapshot, const Weights& trust, int dimensions, int classes,
                          std::uint32_t seed) {
  const Eigen::MatrixXf places = placesOf(snapshot, trust, {dimensions}, classes, seed);
  const Eigen::ArrayXf lengths = places.rowwise().norm().array() + 1e-12F;
  Eigen::MatrixXf unexplained = places;
  Weights priors(1, trust.frames(), classes);
  for (int n = 0; n < classes; ++n) {
    Eigen::Index anchor = 0;
    unexplained.rowwise().squaredNorm().maxCoeff(&anchor);
    const Eigen::VectorXf axis = unexplained.row(anchor).normalized();
    unexplained -= unexplained.lazyProduct(axis).eval().lazyProduct(axis.transpose());
    const Eigen::ArrayXf cosine =
        places.lazyProduct(places.row(anchor).transpose()).array() / lengths / lengths[anchor];
    const Eigen::ArrayXf likeness = cosine.max(0).square().square() * lengths / lengths.mean() + 1e-3F;
    for (int g = 0; g < priors.groups(); ++g) priors.at(0, g)[n] = load(&likeness[g * kLanes]);
  }
  normalise(priors);
  return priors;
}

}  // namespace unbraid

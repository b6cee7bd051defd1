#include "stages/anchors.h"

#include "dsp/bin_algebra.h"
#include "dsp/hermitian.h"
#include "dsp/random.h"

namespace unbraid {
namespace {

/// [frame][feature]: the centred directions z zᴴ of every other bin.
Eigen::MatrixXf featuresOf(const Snapshot& snapshot, const Weights& trust, Size<0> m) {
  const Spectrogram& x = snapshot.white.x;
  Eigen::MatrixXf features(x.groups() * kLanes, groupsOf(snapshot.band.size(), 2) * m * m);
  for (int f = snapshot.band.first, column = 0; f < snapshot.band.last; f += 2, column += m * m) {
    for (int g = 0; g < x.groups(); ++g) {
      const auto direction = Hermitian<Size<0>>::direction(m, x.at(f, g));
      for (int k = 0; k < m * m; ++k)
        store(&features(g * kLanes, column + k), direction.packed[k] * trust.at(f)[g]);
    }
    const Eigen::Map<const Eigen::VectorXf> weights(reinterpret_cast<const float*>(trust.at(f)),
                                                    features.rows());
    for (int k = 0; k < m * m; ++k) {
      auto feature = features.col(column + k);
      const float mean = feature.sum() / (weights.sum() + 1e-9F);
      feature = (feature - mean * weights) * (k % (m + 1) == 0 ? 1 : std::numbers::sqrt2_v<float>);
    }
  }
  return features;
}

/// [frame][axis]: subspace iteration on the frames' similarities, less each frame's similarity to itself.
Eigen::MatrixXf placesOf(const Eigen::MatrixXf& features, int axes, std::uint32_t seed) {
  constexpr int kSteps = 5;
  Random random(seed);
  Eigen::VectorXf own = Eigen::VectorXf::Zero(features.rows()), strengths(axes);
  for (int d = 0; d < features.cols(); ++d) own += features.col(d).cwiseAbs2();
  Eigen::MatrixXf places(features.rows(), axes);
  for (float& value : places.reshaped()) value = random.normal();
  for (int step = 0; step < kSteps; ++step) {
    Eigen::MatrixXf next = -(own.asDiagonal() * places);
    for (int d = 0; d < features.cols(); ++d) {
      for (int n = 0; n < axes; ++n) next.col(n) += features.col(d).dot(places.col(n)) * features.col(d);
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
  const Eigen::MatrixXf places = placesOf(featuresOf(snapshot, trust, {dimensions}), classes, seed);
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

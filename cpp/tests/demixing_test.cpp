#include "stages/demixing/demixing.h"

#include <gtest/gtest.h>

#include "dsp/bin_algebra.h"
#include "dsp/dots.h"
#include "tests/signals.h"

namespace unbraid {
namespace {

TEST(Dots, MatchPlainSumsForEveryShape) {
  constexpr int kSteps = 5, kStride = 11;
  Random random(1);
  std::vector<Lane> a(kSteps * kStride), b(a);
  for (int i = 0; i < a.size(); ++i) a[i] = splat(random.normal()), b[i] = splat(random.normal());
  for (int rows = 1; rows <= 7; ++rows) {
    for (int columns = 1; columns <= kStride; ++columns) {
      std::vector<Lane> totals(rows * columns);
      addDots({a.data(), rows, kStride}, {b.data(), columns, kStride}, kSteps, totals.data());
      for (int k = 0; k < totals.size(); ++k) {
        float expected = 0;
        for (int t = 0; t < kSteps; ++t)
          expected += a[t * kStride + k / columns][0] * b[t * kStride + k % columns][0];
        EXPECT_NEAR(totals[k][3], expected, 1e-5);
      }
    }
  }
}

/// At the optimum, output n has unit power and no correlation with the others under source n's weights.
TEST(Demixing, ReachesTheFixedPointOfTrueWeights) {
  const Framing framing{32, 8};
  for (const auto& shape : {std::pair(2, 2), {3, 3}, {5, 2}}) {
    const int m = shape.first, sources = shape.second;
    const Signals dry = bursts(m, 2000, 1, 100);
    const Spectrogram s = stft(dry, framing);
    const Spectrogram x = stft(mixedByGains(dry, Eigen::MatrixXf::Identity(m, m).array() + 0.5F), framing);
    Weights weights(x.bins(), x.frames(), sources);
    for (int f = 0; f < x.bins(); ++f) {
      for (int i = 0; i < weights.columns(); ++i) {
        weights[f][i] = 1.F / (norm(s.at(f, i / sources)[i % sources]) + 1e-3F);
      }
    }

    Demixing demixing(runAlone([&](Team& team) { return startFor(x, sources, team); }), sources);
    for (int step = 0; step < 30; ++step) {
      for (int band = 0; band < demixing.bands().pieces(); ++band) {
        demixing.forQuads(
            band, [&](Range quad) { demixing.project(quad, weights.at(quad.first), weights.columns()); });
      }
    }
    const Demixed result = runAlone([&](Team& team) { return demixing.finish(team); });

    for (int f = 0; f < x.bins(); ++f) {
      EXPECT_LT((product(result.demixing(f), result.mixing(f)) - Matrix::Identity(m, m)).norm(), 1e-3);
      for (int n = 0; n < sources; ++n) {
        const Matrix v = congruence(result.demixing(f), covariance(x, f, &weights, n));
        EXPECT_LT((v.col(n) - Vector::Unit(m, n)).norm(), 0.02) << m << " channels, bin " << f;
      }
    }
  }
}

}  // namespace
}  // namespace unbraid

#include <gtest/gtest.h>

#include "dsp/quantile.h"
#include "stages/sparse/kmeans.h"
#include "stages/sparse/paths.h"
#include "stages/sparse/shortest_path.h"

namespace unbraid {
namespace {

Matrix randomMatrix(int rows, int columns, Random& random) {
  Matrix a(rows, columns);
  for (int k = 0; k < a.size(); ++k) a(k) = {random.normal(), random.normal()};
  for (int j = 0; j < columns; ++j) a.col(j).normalize();
  return a;
}

/// Solves for every subset of columns in turn.
Vector shortestByTrial(const Matrix& a, const Matrix& x) {
  const int rank = static_cast<int>(std::min(a.rows(), a.cols()));
  const RealVector tolls = product(pseudoInverse(a), a).diagonal().real().cwiseSqrt();
  Vector best;
  for (unsigned members = 0; members < 1U << a.cols(); ++members) {
    if (std::popcount(members) != rank) continue;
    Matrix subset = a;
    for (int j = 0; j < a.cols(); ++j) subset.col(j) *= static_cast<float>(members >> j & 1);
    const Vector s = product(pseudoInverse(subset), x);
    if (best.size() == 0 || s.cwiseAbs().dot(tolls) < best.cwiseAbs().dot(tolls)) best = s;
  }
  return best;
}

TEST(ShortestPath, AgreesWithTryingEverySubset) {
  Random random(1);
  for (const auto& [channels, sources] : {std::pair(2, 3), {3, 6}, {6, 8}, {3, 3}, {4, 2}, {2, 1}}) {
    const Matrix a = randomMatrix(channels, sources, random), x = randomMatrix(channels, kLanes, random);
    std::vector<ComplexLane> points(channels), s(sources);
    for (int m = 0; m < channels; ++m) {
      for (int t = 0; t < kLanes; ++t) points[m].re[t] = x(m, t).real(), points[m].im[t] = x(m, t).imag();
    }
    ShortestPath path(channels, sources);
    path.setMixing(a);
    path.solve(points.data(), s.data());
    for (int t = 0; t < kLanes; ++t) {
      const Vector expected = shortestByTrial(a, x.col(t));
      for (int n = 0; n < sources; ++n)
        EXPECT_LT(std::abs(Complex(s[n].re[t], s[n].im[t]) - expected[n]), 1e-3);
    }
  }
}

TEST(KMeans, CentresAreMeansOrMedians) {
  Points points{{2, 1}, {splat(1), Lane{1, 1, 0, 0}}};
  points.values[0][0] = Lane{0, 1, 5, 100}, points.values[1][0] = Lane{101, 108, 1e4, 1e4};
  Random random(1);
  const Eigen::MatrixXf means = kMeans(points, Distance::kEuclidean, 2, 10, 3, random).centres;
  EXPECT_NEAR(means.minCoeff(), 2, 1e-3);
  EXPECT_NEAR(means.maxCoeff(), 103, 1e-3);
  const Eigen::MatrixXf medians = kMeans(points, Distance::kCityBlock, 2, 10, 3, random).centres;
  EXPECT_NEAR(medians.minCoeff(), 1, 1e-3);
  EXPECT_NEAR(medians.maxCoeff(), 101, 1e-3);
}

TEST(KMeans, AnglesIgnoreTheCommonPhase) {
  Random random(2);
  const Matrix axes = randomMatrix(3, kLanes, random);
  Points points{{20, 6}, std::vector(20, splat(1))};
  for (int g = 0; g < 20; ++g) {
    for (int t = 0; t < kLanes; ++t) {
      const Vector x = axes.col(t) * std::polar(1.F, 6 * random.uniform());
      for (int m = 0; m < 3; ++m)
        points.values[g][2 * m][t] = x[m].real(), points.values[g][2 * m + 1][t] = x[m].imag();
    }
  }
  EXPECT_LT(kMeans(points, Distance::kAngle, kLanes, 10, 3, random).cost, 1e-4);
}

TEST(Quantile, CountsWeight) {
  const std::vector<Lane> values{Lane{4, 1, 3, 2}}, weights{Lane{0, 1, 1, 6}};
  EXPECT_NEAR(quantile(values, weights, 0.1F), 1, 1e-4);
  EXPECT_NEAR(quantile(values, weights, 0.8F), 2, 1e-4);
  EXPECT_NEAR(quantile(values, weights, 1), 3, 1e-4);
}

TEST(Phasor, IsThePointOnTheUnitCircle) {
  for (int step = -1000; step <= 1000; ++step) {
    const float angle = 0.1F * static_cast<float>(step);
    EXPECT_LT(std::abs(sum(phasor(splat(angle))) / 4.F - std::polar(1.F, angle)), 5e-5);
  }
}

}  // namespace
}  // namespace unbraid

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "dsp/assignment.h"
#include "dsp/hermitian.h"
#include "dsp/random.h"

namespace unbraid {
namespace {

Matrix randomMatrix(int rows, int columns, Random& random) {
  Matrix matrix(rows, columns);
  for (Complex& entry : matrix.reshaped()) entry = {random.normal(), random.normal()};
  return matrix;
}

TEST(Lanes, LogAndExpAgreeWithTheStandardLibrary) {
  for (int step = -600; step <= 600; ++step) {
    const float x = 0.1F * static_cast<float>(step);
    EXPECT_NEAR(exp(splat(x))[0] / std::exp(x), 1, 2e-5);
    EXPECT_NEAR(log(splat(std::exp(x)))[0], x, 2e-5);
  }
}

TEST(Hermitian, InvertsEverySize) {
  Random random(1);
  for (int size = 1; size <= kMaxChannels; ++size) {
    const Matrix root = randomMatrix(size, size, random), identity = Matrix::Identity(size, size);
    const Matrix matrix = product(root, root.adjoint()) + identity;
    withSize<3>(size, [&]<class S>(S m) {
      auto inverse = Hermitian<S>::from(m, Eigen::Map<const Matrix>(matrix.data(), size, size));
      const float determinant = inverse.invert(splat(1e-9F))[0];
      EXPECT_LT((product(matrix, inverse.total() / kLanes) - identity).norm(), 1e-4) << size;
      EXPECT_NEAR(determinant / eigenpairs(matrix).values.prod(), 1, 1e-4) << size;
    });
  }
}

TEST(Matrices, PseudoInverseMeetsPenrosesConditionAtAnyRank) {
  Random random(2);
  for (const auto& [rows, rank, columns] : {std::array{4, 4, 4}, {5, 2, 2}, {2, 2, 6}, {3, 0, 3}}) {
    const Matrix a = product(randomMatrix(rows, rank, random), randomMatrix(rank, columns, random));
    EXPECT_LT((product(product(a, pseudoInverse(a)), a) - a).norm(), 1e-3);
  }
}

TEST(Assignment, IsAsGoodAsTheBestOfAllPermutations) {
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const int rows = 1 + random.below(5), columns = 1 + random.below(5);
    const Eigen::MatrixXf scores = randomMatrix(rows, columns, random).real();
    const auto total = [&](const std::vector<int>& chosen) {
      float score = 0;
      for (int row = 0; row < rows; ++row)
        score += chosen[row] >= 0 && chosen[row] < columns ? scores(row, chosen[row]) : 0;
      return score;
    };
    std::vector<int> order(std::max(rows, columns));
    std::iota(order.begin(), order.end(), 0);
    float best = total(order);
    while (std::ranges::next_permutation(order).found) best = std::max(best, total(order));
    EXPECT_NEAR(total(bestAssignment(scores)), best, 1e-5);
  }
}

}  // namespace
}  // namespace unbraid

#include "dsp/hermitian.h"

namespace unbraid {

void packInEveryLane(const Eigen::Map<const Matrix>& matrix, Lane* packed) {
  const int m = static_cast<int>(matrix.rows());
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j <= i; ++j) {
      const Complex entry = matrix(i, j);
      packed[j * m + i] = splat(entry.imag()), packed[i * m + j] = splat(entry.real());
    }
  }
}

void unpackLane(int m, const Lane* packed, int lane, Eigen::Map<Matrix> matrix) {
  for (int i = 0; i < m; ++i) {
    matrix(i, i) = packed[i * m + i][lane];
    for (int j = 0; j < i; ++j) {
      matrix(j, i) = std::conj(matrix(i, j) = {packed[i * m + j][lane], packed[j * m + i][lane]});
    }
  }
}

Matrix unpackTotal(int m, const Lane* packed) {
  std::array<Lane, kMaxChannels * kMaxChannels> totals;
  for (int k = 0; k < m * m; ++k) totals[k] = splat(sum(packed[k]));
  Matrix matrix(m, m);
  unpackLane(m, totals.data(), 0, Eigen::Map<Matrix>(matrix.data(), m, m));
  return matrix;
}

}  // namespace unbraid

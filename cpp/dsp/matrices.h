// Small complex matrices, one set per bin, and the Eigen decompositions on them.
#pragma once

#include <Eigen/Core>
#include <complex>

#include "dsp/array.h"

namespace unbraid {

constexpr int kMaxChannels = 16;
constexpr int kMaxSources = 16;

using Complex = std::complex<float>;
/// At most 16 × 16, so never on the heap.
using Matrix = Eigen::Matrix<Complex, Eigen::Dynamic, Eigen::Dynamic, 0, kMaxChannels, kMaxChannels>;
using Vector = Eigen::Matrix<Complex, Eigen::Dynamic, 1, 0, kMaxChannels>;
using RealVector = Eigen::Matrix<float, Eigen::Dynamic, 1, 0, kMaxChannels>;

/// `count` matrices of one shape in each bin.
class BinMatrices : public Array2<Complex> {
 public:
  BinMatrices() = default;
  BinMatrices(int bins, int count, int height, int width)
      : Array2(bins, count * height * width), count_(count), height_(height), width_(width) {}

  [[nodiscard]] int bins() const { return rows(); }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] int width() const { return width_; }

  Eigen::Map<Matrix> operator()(int bin, int index = 0) {
    return {&(*this)[bin][index * height_ * width_], height_, width_};
  }
  Eigen::Map<const Matrix> operator()(int bin, int index = 0) const {
    return {&(*this)[bin][index * height_ * width_], height_, width_};
  }

 private:
  int count_ = 0, height_ = 0, width_ = 0;
};

// Each use of an Eigen product or solver adds tens of kilobytes to the module, so they are compiled once,
// here.

Matrix product(const Matrix& a, const Matrix& b);
/// a · b · aᴴ
Matrix congruence(const Matrix& a, const Matrix& b);

/// Of a Hermitian matrix, largest first.
struct Eigenpairs {
  RealVector values;
  Matrix vectors;
};
Eigenpairs eigenpairs(const Matrix& hermitian);

/// The inverse where there is one; otherwise the least-squares, least-norm one. Always finite.
Matrix pseudoInverse(const Matrix& a);

/// Of a real symmetric matrix of any size, largest first.
struct RealEigenpairs {
  Eigen::VectorXd values;
  Eigen::MatrixXd vectors;
};
RealEigenpairs realEigenpairs(const Eigen::MatrixXd& symmetric);

}  // namespace unbraid

#include "dsp/matrices.h"

#include <Eigen/Eigenvalues>

namespace unbraid {
namespace {

using Precise =
    Eigen::Matrix<std::complex<double>, Eigen::Dynamic, Eigen::Dynamic, 0, kMaxChannels, kMaxChannels>;
using Solver = Eigen::SelfAdjointEigenSolver<Precise>;

Precise times(const Precise& a, const Precise& b) { return a.lazyProduct(b); }

}  // namespace

Matrix product(const Matrix& a, const Matrix& b) { return a.lazyProduct(b); }

Matrix congruence(const Matrix& a, const Matrix& b) { return product(product(a, b), a.adjoint()); }

Eigenpairs eigenpairs(const Matrix& hermitian) {
  const Solver solver(Precise(hermitian.cast<std::complex<double>>()));
  return {solver.eigenvalues().reverse().cast<float>(),
          solver.eigenvectors().rowwise().reverse().cast<Complex>()};
}

Matrix pseudoInverse(const Matrix& a) {
  if (a.rows() < a.cols()) return pseudoInverse(a.adjoint()).adjoint();
  // Squaring the condition number costs nothing: the input is single precision and the work double.
  const Precise tall = a.cast<std::complex<double>>();
  const Solver gram(times(tall.adjoint(), tall));
  const double floor = 1e-14 * gram.eigenvalues().maxCoeff() + 1e-60;
  Precise scaled = gram.eigenvectors();
  for (int k = 0; k < scaled.cols(); ++k) {
    scaled.col(k) *= gram.eigenvalues()[k] > floor ? 1 / gram.eigenvalues()[k] : 0;
  }
  return times(scaled, times(tall, gram.eigenvectors()).adjoint()).cast<Complex>();
}

RealEigenpairs realEigenpairs(const Eigen::MatrixXd& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

}  // namespace unbraid

// The generalised Schur algorithm: the Cholesky factor of the block Toeplitz normal equations, one lag at a
// time, at a cost quadratic in the taps where a dense solver's is cubic. With reflections and mixed
// hyperbolic rotations it stays as accurate as one, on band-limited signals too (S. Chandrasekaran and A. H.
// Sayed, "Stabilizing the generalized Schur algorithm", 1996).
#include "evaluation/projection.h"

#include <cmath>
#include <optional>

#include "dsp/error.h"
#include "dsp/lanes.h"

namespace unbraid {
namespace {

using Table = Array2<double>;

/// Columns that the loops take at once, and so may overrun by.
constexpr int kWidth = 8;
using Strip [[gnu::aligned(sizeof(double)), gnu::may_alias]] =
    double __attribute__((vector_size(kWidth * sizeof(double))));

UNBRAID_INLINE Strip* stripAt(double* first) { return reinterpret_cast<Strip*>(first); }

/// [signal][lag · bases + base]
Table byLag(const Correlations& correlations, const std::vector<int>& signals,
            const std::vector<int>& bases) {
  const int size = static_cast<int>(bases.size());
  Table table(static_cast<int>(signals.size()), correlations.lags() * size + kWidth);
  for (int i = 0; i < table.rows(); ++i) {
    for (int j = 0; j < size; ++j) {
      const std::span<const double> sums = correlations(signals[i], bases[j]);
      for (int lag = 0; lag < correlations.lags(); ++lag) table[i][lag * size + j] = sums[lag];
    }
  }
  return table;
}

/// The factor's rows for the current lag, and the second generator, which tells how they change with the
/// next.
class Factor {
 public:
  Factor(Table correlations, double loading) : rows_(std::move(correlations)), size_(rows_.rows()) {
    for (int i = 0; i < size_; ++i) {
      floors_.push_back(rows_[i][i] * loading / 2);
      rows_[i][i] *= 1 + loading;
    }
  }

  /// Moves to `lag`, the one after the last. False if rounding errors have outgrown the loading.
  bool advance(int lag) {
    if (lag == 0) return start();
    for (int i = 0; i < size_; ++i) {
      if (!eliminate(i, lag * size_)) return false;
    }
    return true;
  }

  /// Takes this lag's part out of a target's correlations, which start at it; gives the energy of that part.
  double explain(std::span<double> left) {
    double energy = 0;
    for (int i = 0; i < size_; ++i) {
      for (int k = 0; k < i; ++k) left[i] -= left[k] * rows_[k][i];
      left[i] /= rows_[i][i];
      energy += left[i] * left[i];
    }
    for (int c = size_; c + kWidth < left.size(); c += kWidth) {
      Strip rest = *stripAt(&left[c]);
      for (int i = 0; i < size_; ++i) rest -= left[i] * *stripAt(&rows_[i][c]);
      *stripAt(&left[c]) = rest;
    }
    return energy;
  }

 private:
  bool start() {
    for (int i = 0; i < size_; ++i) {
      for (int k = 0; k < i; ++k) {
        for (int c = i; c < rows_.columns(); ++c) rows_[i][c] -= rows_[k][i] * rows_[k][c];
      }
      if (!(rows_[i][i] > floors_[i])) return false;
      const double root = std::sqrt(rows_[i][i]);
      for (double& value : rows_[i]) value /= root;
    }
    second_ = rows_;
    return true;
  }

  /// A reflection gathers the second generator's column into its first row; a rotation against row i clears
  /// it.
  bool eliminate(int i, int offset) {
    double square = 0;
    for (int j = 0; j < size_; ++j) normal_[j] = second_[j][offset + i], square += normal_[j] * normal_[j];
    if (square < 1e-30 * floors_[i]) return true;
    const double gathered = -std::copysign(std::sqrt(square), normal_[0]);
    normal_[0] -= gathered;
    const double scale = -1 / (gathered * normal_[0]), pivot = rows_[i][i];
    const double remaining = (pivot - gathered) * (pivot + gathered);
    if (!(remaining > floors_[i])) return false;
    const double sine = gathered / pivot, cosine = std::sqrt(remaining) / pivot, secant = 1 / cosine;

    const int stride = second_.columns(), size = size_;
    const double* normal = normal_.data();
    double *row = rows_[i].data(), *second = &second_[0][offset];
    for (int c = i; c + kWidth < stride - offset; c += kWidth) {
      Strip along = normal[0] * *stripAt(second + c);
      for (int j = 1; j < size; ++j) along += normal[j] * *stripAt(second + j * stride + c);
      along *= scale;
      for (int j = 1; j < size; ++j) *stripAt(second + j * stride + c) -= normal[j] * along;
      const Strip first = *stripAt(second + c) - normal[0] * along;
      const Strip rotated = (*stripAt(row + c) - sine * first) * secant;
      *stripAt(row + c) = rotated;
      *stripAt(second + c) = cosine * first - sine * rotated;
    }
    row[i] = std::sqrt(remaining);
    return true;
  }

  Table rows_, second_;  // the rows' columns count from the current lag, the second generator's from lag 0
  int size_;
  std::vector<double> floors_, normal_ = std::vector<double>(size_);
};

/// `loading` is the share of white noise added to each base. Gives nothing if it is too little.
std::optional<std::vector<double>> project(const Correlations& correlations, const std::vector<int>& bases,
                                           const std::vector<int>& targets, double loading) {
  Factor factor(byLag(correlations, bases, bases), loading);
  Table left = byLag(correlations, targets, bases);
  std::vector<double> energies(targets.size());
  for (int lag = 0; lag < correlations.lags(); ++lag) {
    if (!factor.advance(lag)) return {};
    for (int k = 0; k < left.rows(); ++k) energies[k] += factor.explain(left[k].subspan(lag * bases.size()));
  }
  return energies;
}

}  // namespace

std::vector<double> projectedEnergies(const Correlations& correlations, const std::vector<int>& bases,
                                      const std::vector<int>& targets) {
  if (bases.empty()) return std::vector<double>(targets.size());
  // Tones, empty bands and channels that repeat each other leave directions with no energy but rounding.
  for (int decade = -15; decade < 0; ++decade) {
    const double loading = std::pow(10., decade);
    if (auto energies = project(correlations, bases, targets, loading)) return *energies;
  }
  throw Refusal("invalid-audio", "The references cannot be scored against.");
}

}  // namespace unbraid

// The block Schur algorithm. Delayed copies of the bases are made orthogonal one lag at a time, working on
// their correlations alone: quadratic in the taps, where solving the normal equations is cubic.
#include "evaluation/projection.h"

#include <cstring>
#include <optional>

#include "dsp/error.h"
#include "dsp/lanes.h"
#include "evaluation/double_fft.h"

namespace unbraid {
namespace {

using Table = Array2<double>;

/// Columns that `subtractProduct` takes at once, and so may overrun by.
constexpr int kWidth = 8;

UNBRAID_INLINE DoubleLane loadPair(const double* from) {
  DoubleLane pair;
  std::memcpy(&pair, from, sizeof pair);
  return pair;
}

/// A table's columns from `first` on.
struct Columns {
  Table& table;
  int first = 0;
  double* operator[](int row) const { return table[row].data() + first; }
};

/// to = from − weights · by, on `count` columns.
void subtractProduct(Columns to, Columns from, const Table& weights, Columns by, int count) {
  constexpr int kPairs = kWidth / 2;
  const int stride = by.table.columns(), depth = weights.columns();
  for (int row = 0; row < weights.rows(); ++row) {
    const double *weight = weights[row].data(), *source = from[row], *top = by[0];
    double* target = to[row];
    for (int c = 0; c < count; c += kWidth) {
      DoubleLane rest[kPairs];
      for (int p = 0; p < kPairs; ++p) rest[p] = loadPair(source + c + 2 * p);
      for (int j = 0; j < depth; ++j) {
        for (int p = 0; p < kPairs; ++p) rest[p] -= weight[j] * loadPair(top + j * stride + c + 2 * p);
      }
      std::memcpy(target + c, rest, sizeof rest);
    }
  }
}

/// Divides by a covariance, through its L · D · Lᵀ factors.
class Divisor {
 public:
  explicit Divisor(int size) : factors_(size, size) {}

  /// False if rounding has brought a pivot below its `floor`.
  bool factor(Columns covariance, const std::vector<double>& floors) {
    for (int i = 0; i < factors_.rows(); ++i) {
      for (int j = 0; j <= i; ++j) {
        double rest = (covariance[i][j] + covariance[j][i]) / 2;
        for (int k = 0; k < j; ++k) rest -= factors_[i][k] * factors_[j][k] * factors_[k][k];
        factors_[i][j] = j < i ? rest / factors_[j][j] : rest;
      }
      if (!(factors_[i][i] > floors[i])) return false;
    }
    return true;
  }

  void divide(Table& rows) const {
    const int size = factors_.rows();
    for (int row = 0; row < rows.rows(); ++row) {
      const std::span<double> x = rows[row];
      for (int i = 0; i < size; ++i) {
        for (int k = 0; k < i; ++k) x[i] -= factors_[i][k] * x[k];
      }
      for (int i = size - 1; i >= 0; --i) {
        x[i] /= factors_[i][i];
        for (int k = i + 1; k < size; ++k) x[i] -= factors_[k][i] * x[k];
      }
    }
  }

 private:
  Table factors_;
};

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

/// `loading` is the share of white noise added to each base. Gives nothing if rounding errors outgrow it.
std::optional<std::vector<double>> project(const Correlations& correlations, const std::vector<int>& bases,
                                           const std::vector<int>& targets, double loading) {
  const int size = static_cast<int>(bases.size()), count = static_cast<int>(targets.size());
  // With the bases at each lag: the correlations of the forward and the backward prediction errors, and of
  // what is left of the targets. The backward errors' columns start at the current lag.
  Table forward = byLag(correlations, bases, bases), left = byLag(correlations, targets, bases);
  std::vector<double> floors(size), energies(count);
  for (int i = 0; i < size; ++i) {
    floors[i] = forward[i][i] * loading / 2;
    forward[i][i] *= 1 + loading;
  }
  Table backward = forward, nextForward = forward, forwardCovariance = forward;
  Table gains(count, size), forwardStep(size, size), backwardStep(size, size), overlap(size, size + kWidth);
  Divisor byForward(size), byBackward(size);

  for (int lag = 0;; ++lag) {
    if (!byForward.factor({forwardCovariance}, floors) || !byBackward.factor({backward}, floors)) return {};
    const int now = lag * size, next = now + size, later = correlations.lags() * size - next;
    for (int k = 0; k < count; ++k) std::copy_n(&left[k][now], size, gains[k].begin());
    byBackward.divide(gains);
    for (int k = 0; k < count; ++k) {
      for (int j = 0; j < size; ++j) energies[k] += gains[k][j] * left[k][now + j];
    }
    if (later == 0) return energies;
    subtractProduct({left, next}, {left, next}, gains, {backward, size}, later);

    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) {
        forwardStep[i][j] = backwardStep[j][i] = overlap[j][i] = forward[i][next + j];
      }
    }
    byBackward.divide(forwardStep);
    byForward.divide(backwardStep);
    subtractProduct({forwardCovariance}, {forwardCovariance}, forwardStep, {overlap}, size);
    subtractProduct({nextForward, next}, {forward, next}, forwardStep, {backward}, later);
    subtractProduct({backward}, {backward}, backwardStep, {forward, next}, later);
    std::swap(forward, nextForward);
  }
}

}  // namespace

std::vector<double> projectedEnergies(const Correlations& correlations, const std::vector<int>& bases,
                                      const std::vector<int>& targets) {
  if (bases.empty()) return std::vector<double>(targets.size());
  // Tones, empty bands and channels that repeat each other leave directions with no energy but rounding.
  for (double loading = 1e-15; loading < 1; loading *= 10) {
    if (auto energies = project(correlations, bases, targets, loading)) return *energies;
  }
  throw Refusal("invalid-audio", "The references cannot be scored against.");
}

}  // namespace unbraid

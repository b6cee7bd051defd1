// Every inner product that BSS Eval needs. In double precision: scores are small differences of these sums.
#pragma once

#include <span>
#include <vector>

#include "dsp/energy.h"
#include "dsp/team.h"

namespace unbraid {

using Samples = std::span<const float>;

constexpr int kFilterTaps = 512;

/// Of each signal with each of the first `bases` signals, at lags from 0 to `lags` − 1.
class Correlations {
 public:
  Correlations(int signals, int bases, int lags)
      : energies(signals), sums(signals * bases, lags), bases_(bases) {}

  /// By lag: Σₜ base(t) · signal(t + lag).
  std::span<double> operator()(int signal, int base) { return sums[signal * bases_ + base]; }
  std::span<const double> operator()(int signal, int base) const { return sums[signal * bases_ + base]; }
  [[nodiscard]] int lags() const { return sums.columns(); }

  std::vector<double> energies;
  Array2<double> sums;

 private:
  int bases_;
};

/// The signals are of one length, and zero beyond it. `lags` is at most `kFilterTaps`.
Task<Correlations> correlate(std::vector<Samples> signals, int bases, int lags, Team& team);

}  // namespace unbraid

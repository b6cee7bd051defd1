#pragma once

#include "methods/method.h"
#include "stages/plots.h"

namespace unbraid {

/// Counts the steps of a method that stops by itself: exactly `iterations` where that option is given,
/// otherwise until a step changes less than the `tolerance` option, or `most` have been taken.
class Convergence {
 public:
  Convergence(const Problem& problem, int most)
      : exact_(problem.has("iterations")),
        limit_(exact_ ? problem.integer("iterations") : most),
        tolerance_(static_cast<float>(problem.number("tolerance"))) {}

  [[nodiscard]] int limit() const { return limit_; }
  [[nodiscard]] bool converged() const { return converged_; }
  [[nodiscard]] bool running() const { return changes_.size() < limit_ && (exact_ || !converged_); }
  [[nodiscard]] const std::vector<float>& changes() const { return changes_; }

  void record(float change) {
    changes_.push_back(change);
    converged_ = change < tolerance_;
  }
  /// The point reached is not the answer after all.
  void carryOn() { converged_ = false; }

  [[nodiscard]] Report report() const {
    Report report;
    report.iterations = changes_.size();
    report.converged = converged_;
    plotConvergence(changes_, report);
    if (!exact_ && !converged_) {
      report.warnings.emplace_back("Learning did not converge, so the sources may still be mixed.");
    }
    return report;
  }

 private:
  bool exact_;
  int limit_;
  float tolerance_;
  bool converged_ = false;
  std::vector<float> changes_;
};

}  // namespace unbraid

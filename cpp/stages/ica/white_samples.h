// What the methods for instantaneous mixtures start from, and how they end.
#pragma once

#include "stages/filter.h"
#include "stages/report.h"

namespace unbraid {

/// Samples drawn evenly from a whole recording, as uncorrelated components of zero mean and unit variance.
struct WhiteSamples {
  Array2<Lane> z;             // [group][component]
  Eigen::MatrixXf analysis;   // components × channels
  Eigen::MatrixXf synthesis;  // channels × components

  [[nodiscard]] int components() const { return z.columns(); }
};

/// Keeps the strongest `components`.
WhiteSamples whitenSamples(const Signals& mix, int components);

/// The filter whose sources are `demixing` · z. Reports its mixing matrix, and a scatter plot of the mixture.
Filter filterFrom(const Eigen::MatrixXf& demixing, const WhiteSamples& white, Report& report);

/// a · b, compiled once.
Eigen::MatrixXf realProduct(const Eigen::MatrixXf& a, const Eigen::MatrixXf& b);

}  // namespace unbraid

// The sample averages that drive independent component analysis.
#pragma once

#include "dsp/team.h"
#include "stages/ica/white_samples.h"

namespace unbraid {

/// g, the derivative of a contrast: y³ for kurtosis, tanh y for log cosh, y exp(−y²/2) for the Gaussian.
enum class Score : std::uint8_t { kCube, kTanh, kGaussian };

/// For each row w of a demixing matrix, with y = w · z.
struct ScoreMeans {
  Eigen::MatrixXf cross;   // a row of E[g(y) z]
  Eigen::VectorXf slopes;  // E[g′(y)]

  /// E[g′(y)] E[y²] − E[y g(y)]: zero for a Gaussian and, under tanh, positive for a super-Gaussian.
  [[nodiscard]] float nonGaussianity(const Eigen::MatrixXf& rows, int i) const {
    return slopes[i] * rows.row(i).squaredNorm() - cross.row(i).dot(rows.row(i));
  }
};

/// Over every `stride`-th group of samples.
Task<ScoreMeans> scoreMeans(const WhiteSamples& white, const Eigen::MatrixXf& rows, Score score, Team& team,
                            int stride = 1);

/// With the score of each row's likelier density: tanh y if super-Gaussian, y − tanh y if sub-Gaussian.
Task<ScoreMeans> likelihoodMeans(const WhiteSamples& white, const Eigen::MatrixXf& rows, Team& team);

}  // namespace unbraid

#include "methods/align.h"

#include "dsp/bin_algebra.h"
#include "stages/alignment/neighbour_alignment.h"

namespace unbraid {
namespace {

Weights amplitudesOf(const Spectrogram& x, Weights shares) {
  for (int f = 0; f < shares.bins(); ++f) {
    for (int g = 0; g < x.groups(); ++g) {
      const Lane power = powerOf(x.at(f, g), x.layers());
      for (int n = 0; n < shares.layers(); ++n) shares.at(f, g)[n] = sqrt(shares.at(f, g)[n] * power);
    }
  }
  return shares;
}

Permutations orderOf(const Problem& problem, const Spectrogram& x, const Weights& shares) {
  const std::string& alignment = problem.choice("alignment");
  if (alignment == "growing") return alignByGrowing(shares, problem.binHertz(), problem.seed());
  if (alignment == "adjacent") return alignAdjacent(amplitudesOf(x, shares));
  return alignInTwoPasses(shares, problem.binHertz(), static_cast<float>(problem.number("confidence")));
}

}  // namespace

Permutations align(const Problem& problem, const Spectrogram& x, const Weights& shares, Report& report) {
  Permutations order = orderOf(problem, x, shares);
  report.learned["alignment"] = Eigen::Map<Eigen::MatrixXi>(order.all().data(), order.columns(), order.rows())
                                    .transpose()
                                    .cast<float>();
  report.learned["alignmentHertz"] = Eigen::MatrixXf::Constant(1, 1, static_cast<float>(problem.binHertz()));
  return order;
}

void permuteColumns(const Permutations& order, BinMatrices& mixing) {
  for (int f = 0; f < order.rows(); ++f) {
    const Matrix before = mixing(f);
    for (int n = 0; n < order.columns(); ++n) mixing(f).col(n) = before.col(order[f][n]);
  }
}

}  // namespace unbraid

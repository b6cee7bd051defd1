#include "evaluation/evaluation.h"

#include <gtest/gtest.h>

#include "evaluation/levels.h"
#include "evaluation/projection.h"
#include "tests/signals.h"

namespace unbraid {
namespace {

std::vector<Samples> channelsOf(const Signals& signals) {
  std::vector<Samples> channels;
  for (int c = 0; c < signals.rows(); ++c) channels.push_back(signals[c]);
  return channels;
}

Correlations correlated(const Signals& signals, int bases, int lags) {
  return runAlone([&](Team& team) { return correlate(channelsOf(signals), bases, lags, team); });
}

TEST(Correlations, EqualPlainSumsAtAnyLength) {
  for (const int length : {1, 511, 512, 2049, 20000, 270000}) {
    const Signals x = bursts(3, length, length);
    const Correlations correlations = correlated(x, 1, kFilterTaps);
    for (int signal = 0; signal < 3; ++signal) {
      for (const int lag : {0, 1, 300, 511}) {
        double expected = 0;
        for (int t = 0; t + lag < length; ++t) expected += double{x[0][t]} * x[signal][t + lag];
        EXPECT_NEAR(correlations(signal, 0)[lag], expected, 1e-12 * (1 + correlations.energies[0])) << length;
      }
    }
  }
}

TEST(Projection, EqualsGramSchmidtOnDelayedCopies) {
  constexpr int kLength = 300, kLags = 13;
  for (int count = 1; count <= 5; ++count) {
    const Signals x = mixedByGains(bursts(6, kLength, count, 50),
                                   Eigen::MatrixXf::Identity(6, 6) + Eigen::MatrixXf::Ones(6, 6));
    const auto delayed = [&](int signal, int lag) {
      Eigen::VectorXd copy = Eigen::VectorXd::Zero(kLength + kLags);
      std::ranges::copy(x[signal], copy.data() + lag);
      return copy;
    };
    std::vector<Eigen::VectorXd> axes;
    std::vector<int> bases;
    double expected = 0;
    for (int base = 0; base < count; ++base) {
      bases.push_back(base);
      for (int lag = 0; lag < kLags; ++lag) {
        Eigen::VectorXd axis = delayed(base, lag);
        for (const Eigen::VectorXd& earlier : axes) axis -= earlier.dot(axis) * earlier;
        expected += std::pow(axes.emplace_back(axis.normalized()).dot(delayed(5, 0)), 2);
      }
    }
    EXPECT_NEAR(projectedEnergies(correlated(x, count, kLags), bases, {5})[0] / expected, 1, 1e-9);
  }
}

TEST(Evaluation, NamesAShiftAndScoresFrames) {
  const Signals x = bursts(2, 9000, 1);
  const EvaluationRequest request{
      .tracks = {{{x[0].first(8000)}, {x[1].first(8000)}}, {{x[1].first(8000)}, {x[0].last(8000)}}, {}},
      .mixture = {},
      .variant = Variant::kGain,
      .sampleRate = 8000,
      .frameLength = 3000,
      .frameHop = 2500};
  const Evaluation evaluation = runAlone([&](Team& team) { return evaluate(request, team); });
  ASSERT_EQ(evaluation.warnings.size(), 1);
  EXPECT_NE(evaluation.warnings[0].find("1000 samples (125 ms) before reference 1"), std::string::npos);
  ASSERT_EQ(evaluation.sources[1].frames.size(), 3);
  EXPECT_EQ(evaluation.sources[1].frames[2].sdr, kScoreCap);
}

TEST(Levels, ShowAConstantAtSixDecibelsOnAnyGrid) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const int window = 16 << random.below(5), columns = 1 + random.below(300);
    const std::vector<float> ones(1 + random.below(trial % 10 == 0 ? 300000 : 3000), 1), edges{0, 0.25, 0.5};
    const Array2<float> picture =
        runAlone([&](Team& team) { return levels(ones, window, columns, edges, team); });
    if (ones.size() < 4 * window || columns < 3) continue;
    EXPECT_NEAR(picture[0][columns / 2], 6.02, 0.01);
  }
}

}  // namespace
}  // namespace unbraid

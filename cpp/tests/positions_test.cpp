#include "stages/spatial/positions.h"

#include <gtest/gtest.h>

#include "tests/signals.h"

namespace unbraid {
namespace {

constexpr int kRate = 400, kTurn = 2 * kRate, kTurns = 12;

/// Position n sounds in the turns that have the digit n.
std::vector<int> talkersOf(const std::string& turns, const Eigen::MatrixXf& gains) {
  Random random(1);
  Signals sources(3, kTurns * kTurn);
  for (int t = 0; t < sources.columns(); ++t) sources[turns[t / kTurn] - '0'][t] = random.normal();
  return talkersAt(imagesOf(sources, gains), 3, sources.columns(), kRate);
}

TEST(Positions, AreOneTalkersIfTheyShareAMicrophoneAndDoNotTakeTurns) {
  const Eigen::MatrixXf close{{1, 0.3F, 0.9F}, {0.3F, 1, 0.4F}}, array{{1, 0.9F, 1}, {0.9F, 1, 0.95F}};
  EXPECT_EQ(talkersOf("010101212121", close), (std::vector{0, 1, 0}));
  EXPECT_EQ(talkersOf("010121210101", close), (std::vector{0, 1, 0}));
  EXPECT_EQ(talkersOf("012012012012", close), (std::vector{0, 1, 2}));
  EXPECT_EQ(talkersOf("020202121212", close), (std::vector{0, 1, 2}));
  EXPECT_EQ(talkersOf("010101212121", array), (std::vector{0, 1, 2}));
}

}  // namespace
}  // namespace unbraid

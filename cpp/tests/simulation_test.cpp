#include <gtest/gtest.h>

#include "simulation/decay.h"
#include "simulation/mixing.h"
#include "tests/signals.h"

namespace unbraid {
namespace {

TEST(Mixing, EqualsPlainConvolutionForAnySizes) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const int microphones = 1 + random.below(6), taps = 2 + random.below(300),
              length = 1 + random.below(9000);
    const Responses responses{bursts(2 * microphones, taps, trial), microphones, random.below(taps)};
    const Signals sources = bursts(2, length, trial + 100);
    const Signals images = runAlone([&](Team& team) { return imagesOf(sources, responses, team); });
    for (int check = 0; check < 50; ++check) {
      const int path = random.below(images.rows()),
                t = check < 2 ? check * (length - 1) : random.below(length);
      double expected = 0;
      for (int tap = 0; tap < taps; ++tap) {
        const int from = t + responses.origin - tap;
        if (from >= 0 && from < length)
          expected += responses.taps[path][tap] * sources[path / microphones][from];
      }
      ASSERT_NEAR(images[path][t], expected, 1e-4);
    }
  }
}

TEST(Decay, TimesAnExponential) {
  std::vector<float> response(8000);
  for (int t = 0; t < response.size(); ++t) response[t] = std::pow(10.F, -3.F * static_cast<float>(t) / 4000);
  EXPECT_NEAR(reverberationTime(response), 4000, 1);
}

TEST(Room, SoundsTheSameInBothDirections) {
  const Eigen::MatrixXf corner = Eigen::RowVector3f(0, 0.4F, 2.5F),
                        middle = Eigen::RowVector3f(2, 1.7F, 1.1F);
  const Room room{{4, 3, 2.5F}, 0.15};
  const Responses there =
      runAlone([&](Team& team) { return roomResponses(room, corner, middle, 8000, team); });
  const Responses back =
      runAlone([&](Team& team) { return roomResponses(room, middle, corner, 8000, team); });
  EXPECT_GT(sdrOf(there.taps[0], back.taps[0]), 60);
}

}  // namespace
}  // namespace unbraid

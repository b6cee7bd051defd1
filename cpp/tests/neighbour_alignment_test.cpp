#include "stages/alignment/neighbour_alignment.h"

#include <gtest/gtest.h>

#include "dsp/random.h"

namespace unbraid {
namespace {

constexpr int kBins = 200, kSources = 3;

/// Layer (n + f) mod 3 of bin f follows source n, except that every `gap`-th bin is noise.
Weights rotatedActivity(int gap) {
  Random random(1);
  const auto draw = [&] {
    return Lane{random.uniform(), random.uniform(), random.uniform(), random.uniform()};
  };
  Weights activity(kBins, 120, kSources);
  for (int g = 0; g < activity.groups(); ++g) {
    for (int n = 0; n < kSources; ++n) {
      const Lane level = draw();
      for (int f = 0; f < kBins; ++f)
        activity.at(f, g)[(n + f) % kSources] = (f % gap == gap - 1 ? Lane{} : level) + 0.5F * draw();
    }
  }
  return activity;
}

int misaligned(const Permutations& order, int gap) {
  int count = 0;
  for (int f = 0; f < kBins; ++f) {
    const bool right =
        order[f][0] == (order[0][0] + f) % kSources && order[f][1] == (order[0][1] + f) % kSources;
    count += static_cast<int>(f % gap != gap - 1 && !right);
  }
  return count;
}

TEST(NeighbourAlignment, BothOrderClearBins) {
  const Weights activity = rotatedActivity(kBins + 1);
  EXPECT_EQ(misaligned(alignAdjacent(activity), kBins + 1), 0);
  EXPECT_EQ(misaligned(alignInTwoPasses(activity, 20, 0.4F), kBins + 1), 0);
}

TEST(NeighbourAlignment, OnlyTwoPassesGetPastUnclearBins) {
  const Weights activity = rotatedActivity(20);
  EXPECT_GT(misaligned(alignAdjacent(activity), 20), kBins / 4);
  EXPECT_EQ(misaligned(alignInTwoPasses(activity, 20, 0.4F), 20), 0);
}

}  // namespace
}  // namespace unbraid

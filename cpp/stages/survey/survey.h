// What can be told about a recording before separating it.
#pragma once

#include "stages/sparse/paths.h"
#include "stages/survey/census.h"

namespace unbraid {

enum class Mixing : std::uint8_t { kGains, kDelays, kRoom };

struct Survey {
  Mixing mixing;
  std::vector<Path> paths;  // best supported first; none where sources have no sharp directions
  float pathNoise;          // of the microphones, over a source's power
  bool noisy;               // steady broadband noise is a good part of the sound
  Count count;
};

/// `sources` is the number that the user gave, or 0.
Task<Survey> surveyOf(const Snapshot& snapshot, int sources, std::uint32_t seed, Team& team);

}  // namespace unbraid

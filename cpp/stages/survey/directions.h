// Without a room, each source reaches the microphones through one gain and one delay apiece. Zones where a
// single source sounds show those exactly, however many sources there are.
#pragma once

#include "stages/sparse/paths.h"
#include "stages/survey/snapshot.h"

namespace unbraid {

struct Directions {
  std::vector<Path> found{};  // best supported first
  int clear = 0;              // how many of them stand out as sources
  float fit = 0;              // the share of single-source zones that those explain
  float owedToDelays = 0;     // the part of `fit` that gains alone do not reach
  float excess = 0;           // a typical zone's misfit over its impurity: under 1 for true directions
  float echo = 0;             // a typical zone's error, over what the farther microphones hear
  float noise = 0;            // of the microphones, over a source's power
  bool delayed = false;
};

/// Finds at least `wanted` directions, unless it is plain after the first that the recording has none.
Directions findDirections(const Snapshot& snapshot, int wanted, std::uint32_t seed);

}  // namespace unbraid

#pragma once

#include "methods/method.h"
#include "stages/sparse/paths.h"

namespace unbraid {

/// What `auto` can tell the full-rank method beforehand.
struct Foresight {
  bool noise = false;         // model steady noise as one more class, and leave it out
  std::vector<Path> paths{};  // if there is no room: one per source
  float pathNoise = 0;        // of the microphones, over a source's power
};

Task<Learned> learnFullRankWith(const Problem& problem, const Foresight& foresight);

}  // namespace unbraid

// Counts the sources in a room. Spatial clusters in all bins share one prior per frame, so they need no
// alignment. The fit starts with too many classes and drops the least useful, one by one: the likelihood
// falls far when a real source goes, and little when a spare does.
#pragma once

#include "stages/survey/snapshot.h"

namespace unbraid {

struct Count {
  int sources;
  float confidence;  // from 0 to 1
};

Task<Count> takeCensus(const Snapshot& snapshot, std::uint32_t seed, Team& team);

}  // namespace unbraid

#pragma once

#include "stages/survey/snapshot.h"

namespace unbraid {

/// The share of the band's power that is steady broadband noise; 0 where the quiet moments show no such
/// floor.
float noiseShare(const Snapshot& snapshot);

}  // namespace unbraid

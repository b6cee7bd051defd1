#pragma once

#include "stages/snapshot.h"

namespace unbraid {

/// The share of the band's power that is steady broadband noise; 0 where the quiet moments show no such
/// floor.
float noiseShare(const Snapshot& snapshot);

/// Gives the last class the share of each point that is its bin's steady floor, and the others the rest.
void giveFloorToLast(const Spectrogram& x, Weights& masks);

}  // namespace unbraid

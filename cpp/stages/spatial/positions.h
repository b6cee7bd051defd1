// A talker who shifts in their seat is two sources to a spatial model. Both are worth modelling, but they
// belong on one track.
#pragma once

#include <vector>

#include "stages/images.h"

namespace unbraid {

/// For the first `count` positions: the talker, numbered from 0 in order. Two positions are one talker's if
/// the same microphone is clearly the nearest to both, and they do not take turns: they sound together, or
/// one falls silent for long as the other starts.
std::vector<int> talkersAt(const Images& positions, int count, int length, double sampleRate);

}  // namespace unbraid

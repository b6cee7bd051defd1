// How often the shortest path is the true one: R. Saab, 2005, section 2.2.2.
#pragma once

#include <cstdint>

#include "dsp/team.h"

namespace unbraid {

/// A row for each count of active sources from 1 to `microphones`: the share of points that come back
/// exactly, and the SNR in dB over all points. Each trial draws a complex mixing matrix and four points per
/// row. For a team of one.
Task<Array2<float>> recoverability(int microphones, int sources, int trials, std::uint32_t seed, Team& team);

}  // namespace unbraid

#pragma once

#include "stages/sparse/paths.h"

namespace unbraid {

/// Finds `count` paths with delays up to `maxDelay` samples, one after another, from the peaks of a sharpened
/// cross-correlation over the points that the earlier paths do not explain.
Task<std::vector<Path>> searchPaths(const ChosenPoints& points, int count, float maxDelay, Team& team);

}  // namespace unbraid

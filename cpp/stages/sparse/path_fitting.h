// From rough candidates to one exact path per source.
#pragma once

#include "stages/sparse/paths.h"

namespace unbraid {

/// Moves each path to the densest spot among the points nearest to it. Returns the spread: their median
/// misfit.
Task<float> settlePaths(const ChosenPoints& points, std::vector<Path>& paths, int steps, Team& team);

/// Up to `count` paths, each the one that explains most of what those before it leave. One that adds next to
/// nothing is passed over: it repeats a source, and would split it in two.
std::vector<Path> bestPaths(const ChosenPoints& points, const std::vector<Path>& candidates, int count,
                            float spread);

}  // namespace unbraid

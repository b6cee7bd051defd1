#pragma once

#include "separation/tracks.h"

namespace unbraid {

/// Warns of the two signs of a poor separation, or of more tracks than sources: a track with next to nothing
/// in it, and two that rise and fall together.
void reviewTracks(const Model& model, const Eigen::MatrixXf& power, const Tracks& tracks, Report& report);

}  // namespace unbraid

// From a filter's images to the tracks that users get.
#pragma once

#include "separation/model.h"

namespace unbraid {

struct Tracks {
  Signals sources;   // a row per track; for images, a row per channel of each track in turn
  Signals residual;  // a row per channel, or none
};

/// Puts the tracks in order of their best microphone, then loudest first.
void arrangeTracks(const Eigen::MatrixXf& power, Model& model);

/// Undoes the conditioning: every channel, at its own level, with the silence put back.
Task<Tracks> renderTracks(const Model& model, const Images& images, const Signals& mix,
                          const std::vector<Range>& parts, bool allChannels, Team& team);

}  // namespace unbraid

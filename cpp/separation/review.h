#pragma once

#include "separation/tracks.h"

namespace unbraid {

/// [track]: the envelope of its source at the microphone that hears it best. Those of `tracks` serve, if
/// there are any.
Task<Array2<float>> envelopesOf(const Model& model, const Images& images, const Tracks& tracks, int length,
                                Team& team);

/// Warns of the two signs of a poor separation, or of more tracks than sources: a track with next to nothing
/// in it, and two that rise and fall together.
void reviewTracks(const Model& model, const Eigen::MatrixXf& power, const Array2<float>& envelopes,
                  Report& report);

}  // namespace unbraid

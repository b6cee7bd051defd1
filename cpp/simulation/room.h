// A shoebox room by image sources: J. B. Allen and D. A. Berkley, "Image method for efficiently simulating
// small-room acoustics", 1979.
#pragma once

#include "dsp/team.h"
#include "simulation/responses.h"

namespace unbraid {

struct Room {
  Eigen::Vector3f size;  // m, from a corner at the origin
  double rt60;           // s
};

/// Positions are rows of x, y, z inside the room.
Task<Responses> roomResponses(const Room& room, const Eigen::MatrixXf& microphones,
                              const Eigen::MatrixXf& sources, double sampleRate, Team& team);

}  // namespace unbraid

#pragma once

#include "simulation/room.h"

namespace unbraid {

/// The share of pressure that the walls must reflect for the room to have its reverberation time.
double reflectionFor(const Room& room);

/// In samples, as ISO 3382 measures T30: from a line through the energy still to come, between −5 and −35 dB.
double reverberationTime(std::span<const float> response);

}  // namespace unbraid

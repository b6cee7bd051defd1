#pragma once

#include "simulation/room.h"

namespace unbraid {

/// The share of pressure that the walls must reflect for the room to have its reverberation time.
double reflectionFor(const Room& room);

}  // namespace unbraid

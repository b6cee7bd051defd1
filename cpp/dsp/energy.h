#pragma once

#include <span>

namespace unbraid {

/// The sum of squares, in double precision.
double energyOf(std::span<const float> samples);

}  // namespace unbraid

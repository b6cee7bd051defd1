#pragma once

#include "stages/filter.h"

namespace unbraid {

/// Separates a block of conditioned audio, by the stage that the filter names.
Task<Images> recover(const Filter& filter, const Signals& mix, Team& team);

}  // namespace unbraid

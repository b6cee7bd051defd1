// The two alignments of Kumar (2020), section 3.6.2, which pass an order on from bin to bin.
#pragma once

#include "stages/alignment/alignment.h"

namespace unbraid {

/// Matches each bin to the one below it, so that one mistake reaches every bin above.
Permutations alignAdjacent(const Weights& amplitudes);

/// First orders the bins whose correlation with the confident bins before them reaches `confidence`, then the
/// rest against the centroid of the confident bins around them.
Permutations alignInTwoPasses(const Weights& powerRatios, double binHertz, float confidence);

}  // namespace unbraid

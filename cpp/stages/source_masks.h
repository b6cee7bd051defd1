// Masks that give each class the same number in every bin: the start of the full-rank model.
#pragma once

#include "dsp/team.h"
#include "stages/alignment.h"
#include "stages/images.h"

namespace unbraid {

/// Orders the classes of each bin by their posteriors.
using Align = std::function<Permutations(const Weights& posteriors)>;

/// Clusters each of the lowest `bins` from a random start, and aligns them.
Task<Weights> masksFromScratch(const Spectrogram& x, int bins, int classes, std::uint32_t seed,
                               const Align& align, Team& team);

/// Each class's share of the power in the lowest `bins`, by an earlier estimate of `length` samples.
Weights masksFromImages(const Images& images, int length, Framing framing, int bins);

/// Adds the bins of `x` above the masks' own, as far up as they hold more than noise.
Task<Weights> extendMasks(const Spectrogram& x, Weights masks, Team& team);

/// Clusters again, a few times, with each point's prior taken from the bins around it. Bins above the masks'
/// own get their prior from the top octave of those.
Task<Weights> settleMasks(const Spectrogram& x, Weights masks, double binHertz, Team& team);

/// Moves the class that holds the least power to the last layer.
void putQuietestLast(const Spectrogram& x, Weights& masks);

}  // namespace unbraid

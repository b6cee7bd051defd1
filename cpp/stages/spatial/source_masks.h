// Masks that give each class the same number in every bin: the start of the full-rank model.
#pragma once

#include "dsp/team.h"
#include "stages/alignment/alignment.h"
#include "stages/images.h"
#include "stages/whitening.h"

namespace unbraid {

/// Orders the classes of each bin by their posteriors.
using Align = std::function<Permutations(const Weights& posteriors)>;

/// Clusters each of the lowest `bins` from a random start, and aligns them.
Task<Weights> masksFromScratch(const Spectrogram& x, int bins, int classes, std::uint32_t seed,
                               const Align& align, Team& team);

/// Each class's share of the power in the lowest `bins`, by an earlier estimate of `length` samples.
Task<Weights> masksFromImages(const Images& images, int length, Framing framing, int bins, Team& team);

/// The bins up to the last band whose level changes over time, and at least `least`. Above them is only
/// noise.
int liveBins(const Whitened& white, int least);

/// Adds bins up to `bins`, each a copy of the mean of the top octave.
Weights widened(Weights masks, int bins);

/// Adds bins up to `bins` by clustering them.
Task<Weights> extendMasks(const Spectrogram& x, Weights masks, int bins, Team& team);

/// Clusters again, a few times, with each point's prior taken from the bins around it.
Task<Weights> settleMasks(const Spectrogram& x, Weights masks, double binHertz, Team& team);

/// Moves the class that holds the least power to the last layer.
void putQuietestLast(const Spectrogram& x, Weights& masks);

}  // namespace unbraid

#pragma once

#include "dsp/stft.h"
#include "dsp/team.h"

namespace unbraid {

/// The signal's frames, in pieces whose spectra stay in the cache.
Pieces framePieces(int length, Framing framing);

/// Squared magnitudes of some frames of the signal's STFT: [bin][frame − frames.first].
Array2<float> framePowers(std::span<const float> signal, Framing framing, Range frames);

}  // namespace unbraid

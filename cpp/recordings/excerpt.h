// Chooses the stretches of a long recording to learn from, so that every talker is among them.
#pragma once

#include <vector>

#include "dsp/team.h"

namespace unbraid {

/// Says where the sound of a stretch comes from: its level in dB, then for each frequency each channel's
/// share of the level and its coherence with the next channel. Distances between signatures ignore the
/// microphones' gains.
std::vector<float> signatureOf(Signals stretch, double sampleRate);

/// The rows of up to `count` signatures, in rising order. Each position that recurs gets about the same
/// number, however much or little is said from it; near-silence and one-off noises come last.
Task<std::vector<int>> chooseStretches(const Array2<float>& signatures, int count, Team& team);

}  // namespace unbraid

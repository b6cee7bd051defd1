// A coarse look at a recording, shared by the stages that decide how to separate it.
#pragma once

#include "dsp/team.h"
#include "stages/whitening.h"

namespace unbraid {

struct Snapshot {
  double sampleRate;
  Framing framing;
  Range band;      // the bins where sources are clearest: about 200 Hz to 4 kHz
  Spectrogram x;   // up to the top of the band
  Weights power;   // one layer: summed over channels
  Whitened white;  // mildly, so that empty dimensions stay small
};

Task<Snapshot> snapshotOf(const Signals& mix, double sampleRate, Team& team);

}  // namespace unbraid

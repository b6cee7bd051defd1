// Finds how the clocks of two recorders differ, from the sound that both heard.
#pragma once

#include <span>

#include "dsp/array.h"

namespace unbraid {

/// In seconds. What the reference holds at `time`, the other holds `offset` later.
struct Match {
  double time = 0, offset = 0;
  /// The height of this match over that of the best at any other offset; near 1 if there is no common sound.
  float clarity = 0;
};

/// Correlates a few blocks of `other` with all of `reference`. Both are one channel.
Match findMatch(const Signals& reference, const Signals& other, double sampleRate);

/// At time t the other recording lags by `delay + drift · t` seconds.
struct Slip {
  double delay = 0, drift = 0;
  /// How alike the probes are with the drift taken out, and as they stand.
  float likeness = 0, likenessAsGiven = 0;
};

/// The rows are probes of both recordings, taken at `times` and aligned to within about 30 ms.
///
/// A talker's position delays one microphone just as a slipping clock does, so delays alone do not tell the
/// drift. But two probes of the same talker have the same cross-spectrum except for the slip between them.
/// The drift is the one that makes such pairs most alike.
Slip measureSlip(const Signals& reference, const Signals& other, std::span<const double> times,
                 double sampleRate);

}  // namespace unbraid

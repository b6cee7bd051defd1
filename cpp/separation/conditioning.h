// Turns a recording as people make it into what every method may assume: finite, independent channels with
// zero mean and unit variance, and no digital silence.
#pragma once

#include <vector>

#include "separation/channels.h"
#include "stages/report.h"

namespace unbraid {

struct Conditioning {
  std::vector<int> kept;      // the channels that methods see
  Eigen::VectorXf offsets;    // [channel]: DC
  Eigen::MatrixXf expansion;  // [channel][kept]: rebuilds each channel, at its own level, from the kept ones
};

/// Refuses NaN and infinite samples.
void requireFinite(const Signals& mix);

/// The stretches between runs of digital silence.
std::vector<Range> soundingParts(const Signals& mix, double sampleRate);

/// Refuses what cannot be separated, and warns of clipping and of channels left out.
Conditioning inspect(const Signals& mix, const std::vector<Range>& parts, double sampleRate, Report& report);

/// Warns of kept channels that carry no signal of their own in another take.
std::vector<std::string> newFaults(const Signals& mix, double sampleRate, const Conditioning& conditioning);

/// The kept channels, centred and levelled, with the parts joined end to end.
Signals condition(const Signals& mix, const std::vector<Range>& parts, const Conditioning& conditioning);

}  // namespace unbraid

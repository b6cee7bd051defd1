// Which of a recording's channels carry a signal of their own.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "dsp/team.h"

namespace unbraid {

enum class Role : std::uint8_t { kIndependent, kDead, kDependent };

struct Channels {
  std::vector<Role> roles;
  Eigen::VectorXd means, deviations;
  Eigen::MatrixXd weights;  // [channel][channel]: how each is made of the independent ones
};

/// From the `parts` of the mixture, of which there must be some.
Channels channelsOf(const Signals& mix, const std::vector<Range>& parts, double sampleRate);

inline Eigen::Map<const Eigen::ArrayXf> samplesOf(const Signals& mix, int channel, Range part) {
  return {mix[channel].data() + part.first, part.size()};
}

int lengthOf(const std::vector<Range>& parts);

}  // namespace unbraid

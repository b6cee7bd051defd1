// The paths from sources to microphones, as impulse responses.
#pragma once

#include <Eigen/Core>

#include "dsp/array.h"

namespace unbraid {

constexpr double kSoundSpeed = 343;  // m/s

struct Responses {
  /// [source · microphones + microphone][sample]
  Signals taps;
  int microphones = 0;
  /// The tap that means no delay.
  int origin = 0;
  /// Of the echoes as they came out, in seconds: the mean over the paths.
  double rt60 = 0;
};

/// One gain and one delay, in samples, per path; both are microphones × sources.
struct DirectPaths {
  Eigen::MatrixXd gains, delays;
};

/// Positions are rows of x, y, z in metres. The gain is 1 at one metre.
DirectPaths freeField(const Eigen::MatrixXf& microphones, const Eigen::MatrixXf& sources, double sampleRate);

/// With room for at least `tail` samples after the origin.
Responses responsesOf(const DirectPaths& paths, int tail = 0);

}  // namespace unbraid

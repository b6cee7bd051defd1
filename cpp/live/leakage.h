// A linear filter cannot cancel echoes that outlast its window, so some of each talker leaks into the other
// outputs. This post-filter gives that part back to its talker.
#pragma once

#include "dsp/matrices.h"
#include "live/sliding_stft.h"

namespace unbraid {

class Leakage {
 public:
  Leakage(int quads, int sources, int capacity);

  /// From the outputs' energies in remembered frames, as [group][source]. The frames in which one output is
  /// weakest beside another show how much of that other leaks into it.
  void learn(std::span<const Lane> energies, int frames);

  /// Takes in the next frame of the outputs.
  void follow(const Frame& outputs, int voters);

  /// shares[source · sources + output]: the part of each output that belongs to each source; they sum to 1.
  void share(int quad, Lane* shares) const;

 private:
  Eigen::MatrixXf leaks_;      // [source][output]: power, over that in the source's own output
  Array2<Lane> powers_;        // [quad][output]: smoothed over time
  std::vector<float> levels_;  // [output]: the mean of those over the voters
  std::vector<float> ratios_;  // scratch
};

}  // namespace unbraid

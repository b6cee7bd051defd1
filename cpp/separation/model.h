#pragma once

#include "separation/conditioning.h"
#include "stages/filter.h"

namespace unbraid {

/// All that was learned from a recording; it separates any block from the same microphones.
struct Model {
  double sampleRate = 0;
  Conditioning conditioning;
  Filter filter;
  std::vector<int> order;        // [track]: the filter's source
  std::vector<int> microphones;  // [track]: the channel that hears it best
  Eigen::MatrixXf offsets;       // [track][channel]: the DC that is the track's own
  bool leavesResidual = false;
};

}  // namespace unbraid

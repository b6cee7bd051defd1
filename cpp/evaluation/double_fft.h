#pragma once

#include <span>
#include <vector>

#include "dsp/lanes.h"

namespace unbraid {

struct ComplexDoubleLane {
  DoubleLane re, im;
};

/// KissFFT's complex forward transform in double precision, of two signals at once.
class DoubleFft {
 public:
  explicit DoubleFft(int size);
  void forward(std::span<const ComplexDoubleLane> samples, std::span<ComplexDoubleLane> bins);

 private:
  std::vector<DoubleLane> plan_;
};

}  // namespace unbraid

// The short-time Fourier transform of a stream, one frame at a time, and its inverse.
#pragma once

#include "dsp/fft.h"
#include "dsp/stft.h"

namespace unbraid {

/// One frame: [quad of bins][channel], a bin per lane. Lanes past the last bin are zero.
using Frame = Array2<ComplexLane>;

/// Output follows input by one window. The hop is a quarter of it.
class SlidingStft {
 public:
  SlidingStft(Framing framing, int inputs, int outputs);

  /// Samples still missing from the next frame.
  [[nodiscard]] int missing() const { return framing_.hop - filled_; }
  /// Takes `count` samples of `input`, no more than are missing, and gives as many of `output`.
  void exchange(const Signals& input, Signals& output, int first, int count);

  /// When none are missing: call the one, then the other.
  void analyse(Frame& frame);
  void synthesise(const Frame& frame);

 private:
  Framing framing_;
  int filled_ = 0;
  RealFft fft_;
  std::vector<float> window_;
  Array2<Lane> past_, future_;  // [group of four channels][sample]
  std::vector<Lane> samples_;
  std::vector<ComplexLane> bins_;
};

}  // namespace unbraid

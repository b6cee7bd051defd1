#pragma once

#include <memory>
#include <span>

#include "dsp/lanes.h"

struct kiss_fftr_state;

namespace unbraid {

/// KissFFT's real transform of four signals at once, one per lane. A round trip multiplies by `size`.
class RealFft {
 public:
  explicit RealFft(int size);  // even

  /// `size` samples to `size / 2 + 1` bins.
  void forward(std::span<const Lane> samples, std::span<ComplexLane> bins);
  void inverse(std::span<const ComplexLane> bins, std::span<Lane> samples);

 private:
  struct Free {
    void operator()(kiss_fftr_state* plan) const;
  };
  using Plan = std::unique_ptr<kiss_fftr_state, Free>;
  kiss_fftr_state* ready(Plan& plan, bool inverse) const;

  int size_;
  Plan forward_, inverse_;
};

/// The smallest multiple of 8 from `size` up with no prime factor above 5: those KissFFT has fast butterflies
/// for.
int fastFftSize(int size);

}  // namespace unbraid

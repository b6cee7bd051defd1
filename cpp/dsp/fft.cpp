#include "dsp/fft.h"

#include <kiss_fftr.h>

#include <algorithm>
#include <new>

#include "dsp/error.h"

namespace unbraid {

static_assert(sizeof(kiss_fft_cpx) == sizeof(ComplexLane));

RealFft::RealFft(int size) : size_(size) {
  constexpr int kLargest = 1 << 24;  // this KissFFT does not check its own sizes for overflow
  if (size < 4 || size % 2 != 0 || size > kLargest) {
    throw Refusal("invalid-option", "A transform of " + toText(size) + " samples is not possible.");
  }
}

void RealFft::Free::operator()(kiss_fftr_state* plan) const { KISS_FFT_FREE(plan); }

kiss_fftr_state* RealFft::ready(Plan& plan, bool inverse) const {
  if (!plan) plan.reset(kiss_fftr_alloc(size_, static_cast<int>(inverse), nullptr, nullptr));
  if (!plan) throw std::bad_alloc();
  return plan.get();
}

void RealFft::forward(std::span<const Lane> samples, std::span<ComplexLane> bins) {
  kiss_fftr(ready(forward_, false), samples.data(), reinterpret_cast<kiss_fft_cpx*>(bins.data()));
}

void RealFft::inverse(std::span<const ComplexLane> bins, std::span<Lane> samples) {
  kiss_fftri(ready(inverse_, true), reinterpret_cast<const kiss_fft_cpx*>(bins.data()), samples.data());
}

int fastFftSize(int size) {
  for (int eighth = std::max(groupsOf(size, 8), 1);; ++eighth) {
    int rest = eighth;
    for (const int factor : {2, 3, 5}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return 8 * eighth;
  }
}

}  // namespace unbraid

#include "dsp/stft.h"

#include <gtest/gtest.h>

#include <numbers>

#include "dsp/random.h"

namespace unbraid {
namespace {

TEST(Stft, ReconstructsAnyLengthWithAnyFraming) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int window = 16 + 2 * random.below(100);
    const Framing framing{window, 1 + random.below(window * 3 / 4)};
    Signals signal(2, 1 + random.below(700));
    for (float& sample : signal.all()) sample = random.normal();
    std::vector<float> back(signal.columns());
    istft(stft(signal, framing), 1, framing, back);
    for (int t = 0; t < back.size(); ++t)
      ASSERT_NEAR(back[t], signal[1][t], 2e-5) << window << ' ' << framing.hop;
  }
}

TEST(Stft, PutsAToneInItsBinAtTheHannWindowsGain) {
  const Framing framing{256, 64};
  Signals tone(1, 2048);
  for (int t = 0; t < 2048; ++t)
    tone[0][t] = static_cast<float>(std::cos(2 * std::numbers::pi * 20 * t / 256));
  const Spectrogram x = stft(tone, framing);
  EXPECT_NEAR(std::abs(pointOf(x, 20, 9, 0)), 256 / 4.0 / std::sqrt(0.375 * 256), 1e-4);
  EXPECT_NEAR(std::abs(pointOf(x, 23, 9, 0)), 0, 1e-4);
}

TEST(Stft, SizesWindowsInTime) {
  for (const double rate : {8000, 11025, 16000, 44100, 48000, 192000}) {
    EXPECT_NEAR(Framing::lasting(0.128, rate).window / rate, 0.128, 0.005);
  }
}

}  // namespace
}  // namespace unbraid

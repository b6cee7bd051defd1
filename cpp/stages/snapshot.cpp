#include "stages/snapshot.h"

#include <algorithm>

#include "dsp/bin_algebra.h"

namespace unbraid {

Snapshot snapshotOf(const Signals& mix, double sampleRate) {
  Framing framing = Framing::lasting(std::min(0.064, mix.columns() / sampleRate / 24), sampleRate);
  framing.hop = framing.window / 2;
  const int top = std::clamp(framing.binAt(4000, sampleRate), 4, framing.bins() - 1);
  Spectrogram x = stft(mix, framing, top);
  Weights power = powerOf(x);
  Whitened white = whiten(x, 0, 1e-3F);
  return {sampleRate,   framing,          {std::max(top / 20, 1), top},
          std::move(x), std::move(power), std::move(white)};
}

float quantile(std::vector<float> values, float share) {
  const auto place = values.begin() + static_cast<int>(share * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

std::vector<float> framesOf(const Weights& layer, int bin) {
  std::vector<float> values(layer.frames());
  std::memcpy(values.data(), layer.at(bin), values.size() * sizeof(float));
  return values;
}

}  // namespace unbraid

#include "evaluation/frame_powers.h"

namespace unbraid {

Pieces framePieces(int length, Framing framing) {
  constexpr int kSamples = 1 << 17;
  // Each piece transforms a window's worth of frames that it does not keep.
  return {framing.frames(length), std::max(kSamples / framing.window, 16 * framing.window / framing.hop)};
}

Array2<float> framePowers(std::span<const float> signal, Framing framing, Range frames) {
  const int lead = std::min(frames.first, groupsOf(framing.window / 2, framing.hop));
  const int start = (frames.first - lead) * framing.hop;
  Signals stretch(1, (lead + frames.size() - 1) * framing.hop + framing.window / 2);
  std::copy_n(signal.begin() + start, std::min<int>(stretch.columns(), signal.size() - start),
              stretch[0].begin());
  const Spectrogram x = stft(stretch, framing);
  Array2<float> powers(x.bins(), frames.size());
  std::vector<float> all(x.groups() * kLanes);
  for (int f = 0; f < x.bins(); ++f) {
    for (int group = 0; group < x.groups(); ++group) store(&all[group * kLanes], norm(*x.at(f, group)));
    std::copy_n(all.begin() + lead, frames.size(), powers[f].begin());
  }
  return powers;
}

}  // namespace unbraid

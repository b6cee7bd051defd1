// Separated sources as the microphones heard them, rendered on demand: most callers want one microphone per
// source.
#pragma once

#include <functional>

#include "dsp/matrices.h"
#include "dsp/stft.h"

namespace unbraid {

struct Images {
  Eigen::MatrixXf power;  // [source][microphone], in any one unit
  /// Fills `samples` with the sum of the sources [first, last) at a microphone.
  std::function<void(int first, int last, int microphone, std::span<float> samples)> render;
};

/// The image of source n in bin f is weights(f, t, n) · mixing(f, n) · components(f, t).
struct SpectralImages {
  Spectrogram components;
  Weights weights;     // empty for all ones
  BinMatrices mixing;  // per source: microphones × components
};

/// The first `sources` layers of `masks`, each on every channel of the mixture.
SpectralImages masked(Spectrogram mix, Weights masks, int sources);

Images imagesOf(SpectralImages spectra, Framing framing);

Images sumOf(const Images& a, const Images& b);

/// The image of source n is mixing(:, n) · sources(n, t).
Images imagesOf(Signals sources, const Eigen::MatrixXf& mixing);

}  // namespace unbraid

#pragma once

#include "dsp/matrices.h"
#include "dsp/stft.h"
#include "dsp/team.h"

namespace unbraid {

/// Uncorrelated components of unit variance in every bin, strongest first. Single precision needs this where
/// microphones are close, and the leading components are the bin's principal subspace.
struct Whitened {
  Spectrogram x;
  BinMatrices analysis;   // components × channels
  BinMatrices synthesis;  // channels × components
  Array2<float> power;    // [bin]: before whitening, summed over channels
};

/// Spatial clusters overfit in more components than these, and fail to align.
constexpr int clusteringDimensions(int channels, int classes) {
  return std::min(channels, std::clamp(classes, 2, 3));
}

/// Keeps the first `components`, if given. Those with less than `floor` of the first one's power stay weak;
/// by default that is rounding error.
Task<Whitened> whiten(Spectrogram x, Team& team, int components = 0, float floor = 1e-6F);

}  // namespace unbraid

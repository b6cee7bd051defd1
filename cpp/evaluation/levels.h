#pragma once

#include "dsp/team.h"

namespace unbraid {

/// A spectrogram on a grid of pixels: [row][column], in dB against a sine at full scale. Row r shows the
/// strongest bin between `edges[r]` and `edges[r + 1]`, in cycles per sample; a column is the mean of its
/// frames.
Task<Array2<float>> levels(std::span<const float> signal, int window, int columns,
                           std::span<const float> edges, Team& team);

}  // namespace unbraid

// Linear algebra along the frames of one bin.
#pragma once

#include "dsp/matrices.h"
#include "dsp/stft.h"

namespace unbraid {

/// The mean over frames of x xᴴ; with `weights`, of that layer's weight times x xᴴ.
Matrix covariance(const Spectrogram& x, int bin, const Weights* weights = nullptr, int layer = 0);

/// y = matrix · x in every frame. The two may be one spectrogram.
void transform(const Matrix& matrix, const Spectrogram& x, int bin, Spectrogram& y);

}  // namespace unbraid

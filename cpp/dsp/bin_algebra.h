// Linear algebra along the frames of one bin.
#pragma once

#include "dsp/matrices.h"
#include "dsp/stft.h"

namespace unbraid {

/// The mean over frames of x xᴴ; with `weights`, of that layer's weight times x xᴴ.
Matrix covariance(const Spectrogram& x, int bin, const Weights* weights = nullptr, int layer = 0);

/// Of the first `size` layers, with one weight per group, `stride` apart; null for all ones.
Matrix weightedCovariance(const Spectrogram& x, int bin, int size, const Lane* weights, int stride = 1);

/// y = matrix · x in every frame. The two may be one spectrogram.
void transform(const Matrix& matrix, const Spectrogram& x, int bin, Spectrogram& y);
/// The same in every bin.
Spectrogram transformed(const BinMatrices& matrices, Spectrogram x);

UNBRAID_INLINE Lane powerOf(const ComplexLane* point, int size) {
  Lane total = norm(point[0]);
  for (int m = 1; m < size; ++m) total += norm(point[m]);
  return total;
}

/// One layer: the power of each point, summed over the layers of `x`.
Weights powerOf(const Spectrogram& x);

/// One bin of a single layer, frame by frame.
std::vector<float> framesOf(const Weights& layer, int bin);

/// A [¼ ½ ¼] blur in time and in frequency that repeats the edges. `to` has the shape of `from`.
void blur(const Weights& from, Weights& to);

/// Scales each point's layers to sum to one.
void normalise(Weights& weights);

}  // namespace unbraid

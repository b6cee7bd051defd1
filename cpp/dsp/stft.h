// The short-time Fourier transform with a Hann window, and its exact inverse.
#pragma once

#include <span>

#include "dsp/array.h"
#include "dsp/lanes.h"

namespace unbraid {

/// Frame t is centred on sample t · hop. In samples; `window` is even and `hop` less than `window`.
struct Framing {
  int window = 0;
  int hop = 0;

  /// About `seconds` long at this rate, with `overlap` frames over each sample.
  static Framing lasting(double seconds, double sampleRate, int overlap = 4);

  [[nodiscard]] int bins() const { return window / 2 + 1; }
  [[nodiscard]] int frames(int samples) const { return groupsOf(samples - 1, hop) + 1; }
  /// The bin nearest to `hertz`, or `bins()` past the last.
  [[nodiscard]] int binAt(double hertz, double sampleRate) const;
};

/// A value per bin, frame and layer (a channel or a source). A lane holds a group of four consecutive frames;
/// the lanes past the last frame are padding.
template <class T>
class TimeFrequency : public Array2<T> {
 public:
  TimeFrequency() = default;
  TimeFrequency(int bins, int frames, int layers, T value = T())
      : Array2<T>(bins, groupsOf(frames) * layers, value), frames_(frames), layers_(layers) {}

  [[nodiscard]] int bins() const { return this->rows(); }
  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] int groups() const { return groupsOf(frames_); }
  [[nodiscard]] int layers() const { return layers_; }

  /// All layers of a group, side by side; the bin's later groups follow them.
  T* at(int bin, int group = 0) { return (*this)[bin].data() + group * layers_; }
  [[nodiscard]] const T* at(int bin, int group = 0) const { return (*this)[bin].data() + group * layers_; }

 private:
  int frames_ = 0;
  int layers_ = 0;
};

/// Bins per piece of work. Models that smooth over frequency do so within a piece.
constexpr int kBandBins = 32;

using Spectrogram = TimeFrequency<ComplexLane>;
/// Masks, posteriors or variances.
using Weights = TimeFrequency<Lane>;

/// One point of a spectrogram, for code that is not hot.
inline std::complex<float> pointOf(const Spectrogram& x, int bin, int frame, int layer) {
  const ComplexLane& group = x.at(bin, frame / kLanes)[layer];
  return {group.re[frame % kLanes], group.im[frame % kLanes]};
}

/// Of unit energy, and padded with zeros to whole lanes. Sampled at half-integers, so that no sample is lost
/// to a zero weight.
std::vector<float> hann(int size);

/// White noise keeps its variance in every bin. Padding is zero. Only the lowest `bins` are kept, if given.
Spectrogram stft(const Signals& signals, Framing framing, int bins = 0);

/// Fills `samples` from one layer; bins that the spectrogram lacks count as zero.
void istft(const Spectrogram& spectrogram, int layer, Framing framing, std::span<float> samples);

}  // namespace unbraid

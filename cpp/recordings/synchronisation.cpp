#include "recordings/synchronisation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsp/fft.h"
#include "dsp/stft.h"

namespace unbraid {
namespace {

constexpr double kLowestHertz = 100;
constexpr double kUsableBand = 0.85;  // of half the rate; resampling leaves aliases above it
constexpr double kBlockSeconds = 6;   // in which a drift of 100 ppm still moves less than a period
constexpr int kBlocks = 8;
constexpr double kEchoSeconds = 0.15;  // peaks this near a match are its own echoes and talkers
constexpr double kMostDrift = 250e-6;
constexpr double kMostSlip = 0.03;  // seconds
constexpr int kOversampling = 8;
constexpr float kTiny = 1e-30F;

bool isUsable(int bin, Framing framing, double sampleRate) {
  return bin >= framing.binAt(kLowestHertz, sampleRate) && bin < kUsableBand * framing.bins();
}

/// Keeps only the phase of each point, so that neither loud moments nor loud bands decide the match.
std::vector<float> whitened(const Signals& signal, double sampleRate) {
  const Framing framing = Framing::lasting(0.064, sampleRate);
  Spectrogram x = stft(signal, framing);
  for (int f = 0; f < x.bins(); ++f) {
    const float gain = isUsable(f, framing, sampleRate) ? 1 : 0;
    for (ComplexLane& point : x[f]) point = point * (gain / sqrt(norm(point) + kTiny));
  }
  std::vector<float> samples(signal.columns());
  istft(x, 0, framing, samples);
  return samples;
}

/// Where the parabola through three points peaks, from the middle one.
double vertexOf(float before, float peak, float after) {
  const float bend = before - 2 * peak + after;
  return bend < 0 ? std::clamp(0.5 * (before - after) / bend, -1.0, 1.0) : 0;
}

/// Four circular correlations, finely sampled.
class Correlations {
 public:
  Correlations(Framing framing, double sampleRate)
      : size_(kOversampling * framing.window),
        rate_(kOversampling * sampleRate),
        fft_(size_),
        spectrum_(size_ / 2 + 1),
        values_(size_) {}

  /// `spectrumAt(bin)` gives the cross-spectra.
  void compute(int bins, const auto& spectrumAt) {
    for (int f = 0; f < bins; ++f) spectrum_[f] = spectrumAt(f);
    fft_.inverse(spectrum_, values_);
  }

  [[nodiscard]] float at(int lane, double seconds) const {
    const double nearest = std::nearbyint(seconds * rate_);
    const auto x = static_cast<float>(seconds * rate_ - nearest);
    const auto [before, middle, after] = around(lane, static_cast<int>(nearest));
    return middle + 0.5F * x * (after - before + x * (before - 2 * middle + after));
  }

  /// In seconds.
  [[nodiscard]] double peak(int lane) const {
    const int reach = static_cast<int>(kMostSlip * rate_);
    int best = 0;
    for (int lag = -reach; lag <= reach; ++lag) {
      if (std::abs(around(lane, lag)[1]) > std::abs(around(lane, best)[1])) best = lag;
    }
    const auto [before, middle, after] = around(lane, best);
    const float sign = middle < 0 ? -1 : 1;  // a microphone can be wired the other way round
    return (best + vertexOf(sign * before, sign * middle, sign * after)) / rate_;
  }

 private:
  [[nodiscard]] std::array<float, 3> around(int lane, int lag) const {
    const auto value = [&](int i) { return values_[i < 0 ? i + size_ : i][lane]; };
    return {value(lag - 1), value(lag), value(lag + 1)};
  }

  int size_;
  double rate_;
  RealFft fft_;
  std::vector<ComplexLane> spectrum_;
  std::vector<Lane> values_;
};

/// [group of four probes][bin], scaled so that a correlation of 1 is perfect coherence.
Array2<ComplexLane> coherences(const Signals& reference, const Signals& other, Framing framing,
                               double sampleRate) {
  const Spectrogram a = stft(reference, framing), b = stft(other, framing);
  Array2<ComplexLane> result(groupsOf(a.layers()), a.bins());
  for (int f = 0; f < a.bins(); ++f) {
    for (int probe = 0; probe < a.layers() && isUsable(f, framing, sampleRate); ++probe) {
      ComplexLane cross{};
      Lane powerA{}, powerB{};
      for (int g = 0; g < a.groups(); ++g) {
        cross += timesConj(b.at(f, g)[probe], a.at(f, g)[probe]);
        powerA += norm(a.at(f, g)[probe]);
        powerB += norm(b.at(f, g)[probe]);
      }
      const std::complex<float> value =
          sum(cross) / (std::sqrt(sum(powerA)) * std::sqrt(sum(powerB)) * std::sqrt(2.F * a.bins()) + kTiny);
      result[probe / kLanes][f].re[probe % kLanes] = value.real();
      result[probe / kLanes][f].im[probe % kLanes] = value.imag();
    }
  }
  return result;
}

/// Midway between the weighted quartiles, so that the talkers on both sides of the table count.
double middleOf(std::vector<std::pair<double, double>> valuesAndWeights) {
  std::ranges::sort(valuesAndWeights);
  double total = 0, below = 0, middle = 0;
  for (const auto& [value, weight] : valuesAndWeights) total += weight;
  for (const auto& [value, weight] : valuesAndWeights) {
    for (const double quartile : {0.25 * total, 0.75 * total}) {
      if (below < quartile && quartile <= below + weight) middle += value / 2;
    }
    below += weight;
  }
  return middle;
}

}  // namespace

Match findMatch(const Signals& reference, const Signals& other, double sampleRate) {
  const std::vector<float> a = whitened(reference, sampleRate), b = whitened(other, sampleRate);
  const int lengthA = reference.columns(), lengthB = other.columns();
  const int block = std::min(lengthB, static_cast<int>(kBlockSeconds * sampleRate));
  const int size = fastFftSize(lengthA + block);
  RealFft fft(size);
  std::vector<Lane> samples(size);
  std::vector<ComplexLane> whole(size / 2 + 1), parts(whole.size());
  for (int t = 0; t < lengthA; ++t) samples[block + t] = splat(a[t]);
  fft.forward(samples, whole);

  Match best;
  for (int first = 0; first < kBlocks; first += kLanes) {
    const auto startOf = [&](int lane) { return (lengthB - block) * (first + lane) / (kBlocks - 1); };
    std::ranges::fill(samples, Lane{});
    for (int lane = 0; lane < kLanes; ++lane) {
      for (int t = 0; t < block; ++t) samples[t][lane] = b[startOf(lane) + t];
    }
    fft.forward(samples, parts);
    for (int f = 0; f < parts.size(); ++f) parts[f] = timesConj(whole[f], parts[f]);
    fft.inverse(parts, samples);
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto height = [&](int t) { return std::abs(samples[t][lane]); };
      int peak = 0;
      float rival = kTiny;
      for (int t = 0; t < size; ++t) peak = height(t) > height(peak) ? t : peak;
      for (int t = 0; t < size; ++t) {
        if (std::abs(t - peak) > kEchoSeconds * sampleRate) rival = std::max(rival, height(t));
      }
      if (height(peak) / rival <= best.clarity) continue;
      best = {(peak - block / 2.) / sampleRate, (startOf(lane) + block - peak) / sampleRate,
              height(peak) / rival};
    }
  }
  return best;
}

Slip measureSlip(const Signals& reference, const Signals& other, std::span<const double> times,
                 double sampleRate) {
  const Framing framing = Framing::lasting(0.128, sampleRate);
  const Array2<ComplexLane> coherence = coherences(reference, other, framing, sampleRate);
  const int probes = reference.rows();
  Correlations correlations(framing, sampleRate);

  // The candidates differ by an eighth of a sample over all the probes.
  const double span = times.back() - times.front(), step = 1 / (8 * sampleRate * span);
  const int reach = static_cast<int>(std::min(kMostDrift, kMostSlip / span) / step) + 1;
  std::vector<float> likeness(2 * reach + 1);
  for (int i = 0; i < probes; ++i) {
    for (int group = (i + 1) / kLanes; group < coherence.rows(); ++group) {
      correlations.compute(framing.bins(), [&](int f) {
        const ComplexLane& own = coherence[i / kLanes][f];
        return timesConj(coherence[group][f], {splat(own.re[i % kLanes]), splat(own.im[i % kLanes])});
      });
      for (int j = std::max(i + 1, group * kLanes); j < std::min(probes, (group + 1) * kLanes); ++j) {
        for (int k = -reach; k <= reach; ++k) {
          // The fourth power leaves little say to pairs of different talkers.
          const float alike = std::max(0.F, correlations.at(j % kLanes, k * step * (times[j] - times[i])));
          likeness[reach + k] += alike * alike * alike * alike;
        }
      }
    }
  }
  int best = reach;
  for (int k = 1; k < 2 * reach; ++k) best = likeness[k] > likeness[best] ? k : best;
  const double drift =
      step * (best - reach + vertexOf(likeness[best - 1], likeness[best], likeness[best + 1]));

  std::vector<std::pair<double, double>> delays;
  for (int i = 0; i < probes; ++i) {
    if (i % kLanes == 0)
      correlations.compute(framing.bins(), [&](int f) { return coherence[i / kLanes][f]; });
    const double lag = correlations.peak(i % kLanes), height = correlations.at(i % kLanes, lag);
    delays.emplace_back(lag - drift * times[i], height * height);
  }
  return {middleOf(std::move(delays)), drift, likeness[best], likeness[reach]};
}

}  // namespace unbraid

#include "evaluation/sparsity.h"

#include <cmath>

#include "dsp/error.h"
#include "dsp/fft.h"
#include "evaluation/correlations.h"
#include "evaluation/frame_powers.h"

namespace unbraid {
namespace {

/// Stands in for sorting. A float's leading bits order it, and leave each bucket under 1 % wide.
class PowerHistogram {
 public:
  void add(float power) {
    Bucket& bucket = buckets_[(std::bit_cast<std::uint32_t>(power) >> 16) % buckets_.size()];
    bucket.count += 1, bucket.power += power;
  }

  [[nodiscard]] float fractionHolding(double share) const {
    Bucket all;
    for (const Bucket& bucket : buckets_) all.count += bucket.count, all.power += bucket.power;
    double missing = share * all.power, count = 0;
    for (auto bucket = buckets_.rbegin(); bucket != buckets_.rend() && missing > 0; ++bucket) {
      if (bucket->power > 0) count += bucket->count * std::min(1.0, missing / bucket->power);
      missing -= bucket->power;
    }
    return static_cast<float>(count / all.count);
  }

 private:
  struct Bucket {
    double count = 0, power = 0;
  };
  std::vector<Bucket> buckets_ = std::vector<Bucket>(1 << 15);
};

void addStft(Samples signal, int window, PowerHistogram& histogram) {
  const Framing framing{window, window / 2};
  const Pieces pieces = framePieces(static_cast<int>(signal.size()), framing);
  for (int piece = 0; piece < pieces.pieces(); ++piece) {
    const Array2<float> powers = framePowers(signal, framing, pieces[piece]);
    for (const float power : powers.all()) histogram.add(power);
  }
}

/// One transform of the whole signal, or of each of its equal parts if it is long.
void addFourier(Samples signal, PowerHistogram& histogram) {
  constexpr int kLongest = 1 << 20;
  const int length = static_cast<int>(signal.size());
  const Pieces parts{length, fastFftSize(groupsOf(length, groupsOf(length, kLongest)))};
  RealFft fft(parts.size);
  std::vector<ComplexLane> bins(parts.size / 2 + 1);
  for (int first = 0; first < parts.pieces(); first += kLanes) {
    const int lanes = std::min(kLanes, parts.pieces() - first);
    std::vector<Lane> samples(parts.size);
    for (int lane = 0; lane < lanes; ++lane) {
      const Range part = parts[first + lane];
      for (int t = 0; t < part.size(); ++t) samples[t][lane] = signal[part.first + t];
    }
    fft.forward(samples, bins);
    for (const ComplexLane& bin : bins) {
      for (int lane = 0; lane < lanes; ++lane) histogram.add(norm(bin)[lane]);
    }
  }
}

}  // namespace

Task<Array2<float>> sparsity(const std::vector<Samples>& signals, const std::vector<int>& windows,
                             std::span<const float> shares, Team& team) {
  std::vector<Samples> sounding;
  for (const Samples signal : signals) {
    const double energy = energyOf(signal);
    if (!(energy < 1e30)) throw Refusal("invalid-audio", "The audio holds samples that are not finite.");
    if (energy > 1e-30) sounding.push_back(signal);
  }
  if (sounding.empty()) throw Refusal("silent", "The audio is silent.");

  const int domains = static_cast<int>(windows.size()) + 2, count = static_cast<int>(sounding.size());
  Array2<float> fractions(domains, static_cast<int>(shares.size()));
  team.expect(1);
  co_await team.forEach(
      {domains},
      [&](Range piece) {
        const int domain = piece.first;
        for (const Samples signal : sounding) {
          PowerHistogram histogram;
          if (domain < windows.size()) {
            addStft(signal, windows[domain], histogram);
          } else if (domain == windows.size()) {
            addFourier(signal, histogram);
          } else {
            for (const float sample : signal) histogram.add(sample * sample);
          }
          for (int i = 0; i < shares.size(); ++i) {
            fractions[domain][i] += histogram.fractionHolding(shares[i]) / static_cast<float>(count);
          }
        }
      },
      fractions);
  co_return fractions;
}

}  // namespace unbraid

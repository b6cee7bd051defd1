// Finds the offset between thinned-out signals by transform, then the exact one by trying its neighbours.
#include "evaluation/misalignment.h"

#include <cmath>
#include <numeric>

#include "dsp/error.h"
#include "dsp/fft.h"

namespace unbraid {
namespace {

constexpr float kPoorSdr = 3;
/// The least share of an estimate's energy that a shifted reference must explain.
constexpr double kLeastShare = 0.15;
constexpr double kThinnedRate = 1000, kSearchedSeconds = 60;
/// In fewer samples, unrelated sounds match by chance.
constexpr int kShortest = 4096;

struct Match {
  int lag = 0;
  double share = 0;
};

/// The first channel from `start` on, as far as it is searched.
Samples searched(const Track& track, int start, double sampleRate) {
  const Samples rest = track[0].subspan(start);
  return rest.first(static_cast<std::size_t>(std::min<double>(rest.size(), kSearchedSeconds * sampleRate)));
}

/// Spectra of sums of `step` samples, at unit energy: [group][bin], with a signal in each lane.
Array2<ComplexLane> thinnedSpectra(const std::vector<Samples>& signals, int step, int size, RealFft& fft) {
  Array2<ComplexLane> spectra(groupsOf(static_cast<int>(signals.size())), size / 2 + 1);
  for (int group = 0; group < spectra.rows(); ++group) {
    std::vector<Lane> thinned(size);
    for (int i = group * kLanes; i < std::min<int>((group + 1) * kLanes, signals.size()); ++i) {
      std::vector<float> sums(signals[i].size() / step);
      for (int t = 0; t < sums.size(); ++t) {
        sums[t] = std::reduce(signals[i].begin() + t * step, signals[i].begin() + (t + 1) * step);
      }
      const double scale = 1 / std::sqrt(energyOf(sums) + 1e-60);
      for (int t = 0; t < sums.size(); ++t) thinned[t][i % kLanes] = static_cast<float>(sums[t] * scale);
    }
    fft.forward(thinned, spectra[group]);
  }
  return spectra;
}

/// The best match within `reach` of `lag`.
Match refined(Samples reference, Samples estimate, int lag, int reach) {
  const int length = static_cast<int>(reference.size());
  const double energies = energyOf(reference) * energyOf(estimate);
  Match best;
  for (int shift = lag - reach; shift <= lag + reach; ++shift) {
    Lane product{};
    for (int t = std::max(0, -shift); t + kLanes <= std::min(length, length - shift); t += kLanes) {
      product += load(&reference[t]) * load(&estimate[t + shift]);
    }
    const double share = std::pow(sum(product), 2) / energies;
    if (share > best.share) best = {shift, share};
  }
  return best;
}

std::string sentence(int reference, int estimate, int lag, double sampleRate) {
  return "Estimate " + toText(estimate + 1) + " is misaligned: it comes " + toText(std::abs(lag)) +
         " samples (" + toText(std::round(1e4 * std::abs(lag) / sampleRate) / 10) + " ms) " +
         (lag > 0 ? "after" : "before") + " reference " + toText(reference + 1) +
         ", and the scores count that as distortion.";
}

}  // namespace

std::vector<std::string> misalignmentWarnings(const Comparison& tracks, const std::vector<float>& sdrs,
                                              Variant variant, double sampleRate) {
  std::vector<std::string> warnings;
  if (std::ranges::none_of(sdrs, [](float sdr) { return sdr < kPoorSdr; })) return warnings;
  int start = static_cast<int>(tracks.references[0][0].size());
  for (const Track& track : tracks.references) {
    const auto onset = std::ranges::find_if(track[0], [](float sample) { return sample != 0; });
    start = std::min(start, static_cast<int>(onset - track[0].begin()));
  }
  std::vector<Samples> references, estimates;
  for (const Track& track : tracks.references) references.push_back(searched(track, start, sampleRate));
  for (const Track& track : tracks.estimates) estimates.push_back(searched(track, start, sampleRate));
  const int length = static_cast<int>(references[0].size());
  if (length < kShortest) return warnings;

  const int step = static_cast<int>(std::clamp(sampleRate / kThinnedRate, 1.0, 256.0));
  const int size = fastFftSize(2 * (length / step));
  RealFft fft(size);
  const Array2<ComplexLane> x = thinnedSpectra(references, step, size, fft);
  const Array2<ComplexLane> y = thinnedSpectra(estimates, step, size, fft);
  std::vector<ComplexLane> cross(x.columns());
  std::vector<Lane> byLag(size);
  for (int n = 0; n < references.size(); ++n) {
    if (!(sdrs[n] < kPoorSdr)) continue;
    Match coarse;
    int estimate = 0;
    for (int group = 0; group < y.rows(); ++group) {
      for (int f = 0; f < x.columns(); ++f) {
        const ComplexLane& four = x[n / kLanes][f];
        cross[f] = timesConj(y[group][f], {splat(four.re[n % kLanes]), splat(four.im[n % kLanes])});
      }
      fft.inverse(cross, byLag);
      for (int t = 0; t < size; ++t) {
        for (int lane = 0; lane < kLanes; ++lane) {
          const float share = byLag[t][lane] * byLag[t][lane];
          if (share <= coarse.share) continue;
          coarse = {step * (t < size / 2 ? t : t - size), share}, estimate = group * kLanes + lane;
        }
      }
    }
    const Match match = refined(references[n], estimates[estimate], coarse.lag, step);
    const bool forgiven = match.lag >= 0 && match.lag < (variant == Variant::kSources ? kFilterTaps : 1);
    const double shareAsItIs = 1 / (1 + std::pow(10, -sdrs[n] / 10));
    if (!forgiven && match.share > std::max(kLeastShare, 1.4 * shareAsItIs)) {
      warnings.push_back(sentence(n, estimate, match.lag, sampleRate));
    }
  }
  return warnings;
}

}  // namespace unbraid

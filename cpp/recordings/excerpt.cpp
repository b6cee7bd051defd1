#include "recordings/excerpt.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>

#include "dsp/quantile.h"
#include "dsp/stft.h"

namespace unbraid {
namespace {

constexpr double kHighestHertz = 4000;
constexpr double kTiny = 1e-30;
constexpr float kLevelWeight = 0.35F;  // of a log power, against a coherence
constexpr float kQuietDecibels = 25;   // below the loud stretches
constexpr float kLeastSpread = 0.03F;  // squared, per feature: what chance gives within one talker
constexpr float kDoubt = 0.1F;         // the larger, the less a stretch that resembles no other is worth

Eigen::Map<const Eigen::VectorXf> featuresOf(const Array2<float>& signatures, int row) {
  return {signatures[row].data() + 1, signatures.columns() - 1};
}

}  // namespace

std::vector<float> signatureOf(Signals stretch, double sampleRate) {
  // Squares of very loud or very faint samples would not fit a float.
  Eigen::Map<Eigen::ArrayXf> samples(stretch.all().data(), stretch.all().size());
  const float peak = samples.abs().maxCoeff() + std::numeric_limits<float>::min();
  samples /= peak;
  const int channels = stretch.rows();
  const Framing framing = Framing::lasting(0.032, sampleRate, 1);
  constexpr int kFirstBin = 3;  // above DC and rumble
  const Spectrogram x = stft(stretch, framing, std::max(8, framing.binAt(kHighestHertz, sampleRate)));
  std::vector<float> signature(1);
  std::vector<double> power(channels), level(channels);
  for (int f = kFirstBin; f < x.bins(); ++f) {
    double meanLog = 0;
    for (int c = 0; c < channels; ++c) {
      Lane total{};
      for (int g = 0; g < x.groups(); ++g) total += norm(x.at(f, g)[c]);
      level[c] += power[c] = sum(total) + kTiny;
      meanLog += std::log(power[c]) / channels;
    }
    for (int c = 0; c < channels; ++c) {
      const int next = (c + 1) % channels;
      ComplexLane cross{};
      for (int g = 0; g < x.groups(); ++g) cross += timesConj(x.at(f, g)[c], x.at(f, g)[next]);
      const std::complex<float> coherence =
          sum(cross) / static_cast<float>(std::sqrt(power[c] * power[next]));
      const auto share = static_cast<float>(std::clamp(std::log(power[c]) - meanLog, -8.0, 8.0));
      signature.insert(signature.end(), {coherence.real(), coherence.imag(), kLevelWeight * share});
    }
  }
  signature[0] = static_cast<float>(10 * std::log10(std::ranges::max(level) * peak * peak));
  return signature;
}

Task<std::vector<int>> chooseStretches(const Array2<float>& signatures, int count, Team& team) {
  std::vector<float> levels;
  for (int i = 0; i < signatures.rows(); ++i) levels.push_back(signatures[i][0]);
  // Not the very loudest, which can be a knock on the table.
  const float loud = quantile(levels, std::max(0.F, 1 - static_cast<float>(count) / 4 / signatures.rows()));
  std::vector<int> rows;
  for (int i = 0; i < signatures.rows(); ++i) {
    if (levels[i] >= loud - kQuietDecibels) rows.push_back(i);
  }
  const int size = static_cast<int>(rows.size());
  if (size <= count) co_return rows;

  Array2<float> lower(size, size);
  const auto measure = [&](Range row) {
    const int i = row.first;
    for (int j = 0; j < i; ++j) {
      lower[i][j] = (featuresOf(signatures, rows[i]) - featuresOf(signatures, rows[j])).squaredNorm();
    }
  };
  team.expect(1);
  co_await team.forEach({size}, measure, lower);
  const auto distance = [&](int i, int j) { return lower[std::max(i, j)][std::min(i, j)]; };

  // Most talkers have an eighth of the stretches or more, so that is how far apart a talker's own stretches
  // lie.
  std::vector<float> nearest(size), reach(size), apart(size);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) apart[j] = distance(i, j);
    apart[i] = std::numeric_limits<float>::max();
    nearest[i] = std::ranges::min(apart);
    reach[i] = quantile(apart, 1.F / 8);
  }
  const float usual =
      std::max(quantile(reach, 0.5F), kLeastSpread * static_cast<float>(signatures.columns()));
  const auto kinship = [&](float gap) { return std::exp(-gap / usual); };

  std::vector<float> covered(size);
  std::vector<int> chosen;
  while (chosen.size() < count) {
    const auto worth = [&](int i) { return kinship(nearest[i] / 2) / (kDoubt + covered[i]); };
    int best = 0;
    for (int i = 0; i < size; ++i) best = worth(i) > worth(best) ? i : best;
    chosen.push_back(rows[best]);
    for (int i = 0; i < size; ++i) covered[i] += kinship(distance(i, best));
    covered[best] = std::numeric_limits<float>::infinity();
  }
  std::ranges::sort(chosen);
  co_return chosen;
}

}  // namespace unbraid

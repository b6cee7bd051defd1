#include "separation/conditioning.h"

#include <algorithm>
#include <cmath>

#include "dsp/error.h"

namespace unbraid {
namespace {

constexpr double kShortestSeconds = 0.25;
constexpr int kFewestSamples = 256;
constexpr double kClippedShare = 1e-3;

std::string channelName(int channel) { return "Channel " + toText(channel + 1); }

std::string faultOf(const Channels& channels, int channel) {
  return channelName(channel) +
         (channels.roles[channel] == Role::kDead ? " is dead" : " is a copy or a mix of other channels");
}

/// Clipping leaves runs of samples at the extreme value, which a clean signal only touches.
bool isClipped(const Signals& mix, int channel) {
  const auto samples = samplesOf(mix, channel, {0, mix.columns()});
  const float top = samples.maxCoeff(), bottom = samples.minCoeff();
  int held = 0;
  for (int t = 1; t < samples.size(); ++t) {
    held += static_cast<int>(samples[t] == samples[t - 1] && (samples[t] == top || samples[t] == bottom));
  }
  return held > kClippedShare * mix.columns();
}

}  // namespace

void requireFinite(const Signals& mix) {
  for (int c = 0; c < mix.rows(); ++c) {
    if ((samplesOf(mix, c, {0, mix.columns()}) * 0).sum() != 0) {
      throw Refusal("invalid-audio", channelName(c) + " has samples that are NaN or infinite.");
    }
  }
}

std::vector<Range> soundingParts(const Signals& mix, double sampleRate) {
  const int shortestRun = std::max(64, static_cast<int>(0.02 * sampleRate));
  const auto unchanged = [&](int t) {
    for (int c = 0; c < mix.rows(); ++c) {
      if (mix[c][t] != mix[c][t - 1]) return false;
    }
    return true;
  };
  std::vector<Range> parts;
  int start = 0;
  // Every long run holds a multiple of the stride, so only those need a look.
  for (int probe = 1; probe < mix.columns(); probe += shortestRun / 2) {
    if (probe <= start || !unchanged(probe)) continue;
    Range run{probe, probe};
    while (run.first > start && unchanged(run.first)) --run.first;
    while (run.last < mix.columns() && unchanged(run.last)) ++run.last;
    if (run.size() < shortestRun) continue;
    if (run.first > start) parts.push_back({start, run.first});
    start = run.last;
  }
  if (start < mix.columns()) parts.push_back({start, mix.columns()});
  return parts;
}

Conditioning inspect(const Signals& mix, const std::vector<Range>& parts, double sampleRate, Report& report) {
  if (parts.empty() && mix.columns() > 0) throw Refusal("silent", "The recording holds nothing but silence.");
  const double shortest = std::max(kShortestSeconds, kFewestSamples / sampleRate);
  if (lengthOf(parts) < shortest * sampleRate) {
    throw Refusal("too-short", "The recording is too short to learn from: it needs at least " +
                                   toText(shortest) + " seconds of sound.");
  }
  const Channels channels = channelsOf(mix, parts, sampleRate);
  std::vector<int> kept;
  int dead = -1;
  for (int c = 0; c < mix.rows(); ++c) {
    if (channels.roles[c] == Role::kIndependent) {
      kept.push_back(c);
      if (isClipped(mix, c))
        report.warnings.push_back(channelName(c) + " is clipped, which limits the separation.");
    } else {
      if (channels.roles[c] == Role::kDead) dead = c;
      report.warnings.push_back(faultOf(channels, c) + ", so it was left out.");
    }
  }
  if (kept.size() < 2) {
    const std::string cause =
        dead >= 0 ? channelName(dead) + " is dead" : "The channels all carry the same signal";
    throw Refusal("mono",
                  cause + ", so the recording is really mono; separation needs two or more microphones.");
  }

  Eigen::MatrixXf expansion(mix.rows(), kept.size());
  for (int k = 0; k < kept.size(); ++k) {
    expansion.col(k) = (channels.weights.col(kept[k]) * channels.deviations[kept[k]]).cast<float>();
    for (const int other : kept) expansion(other, k) *= static_cast<float>(other == kept[k]);
  }
  return {kept, channels.means.cast<float>(), expansion};
}

std::vector<std::string> newFaults(const Signals& mix, double sampleRate, const Conditioning& conditioning) {
  requireFinite(mix);
  std::vector<std::string> warnings;
  const std::vector<Range> parts = soundingParts(mix, sampleRate);
  if (lengthOf(parts) < std::max<double>(kShortestSeconds * sampleRate, kFewestSamples)) return warnings;
  const Channels channels = channelsOf(mix, parts, sampleRate);
  if (std::ranges::count(channels.roles, Role::kIndependent) >= conditioning.kept.size()) return warnings;
  for (const int c : conditioning.kept) {
    if (channels.roles[c] == Role::kIndependent) continue;
    warnings.push_back(faultOf(channels, c) +
                       ", which it was not when the model was learned; the separation will be poor.");
  }
  return warnings;
}

Signals condition(const Signals& mix, const std::vector<Range>& parts, const Conditioning& conditioning) {
  Signals conditioned(static_cast<int>(conditioning.kept.size()), lengthOf(parts));
  for (int k = 0; k < conditioned.rows(); ++k) {
    const int c = conditioning.kept[k];
    float* to = conditioned[k].data();
    for (const Range part : parts) {
      Eigen::Map<Eigen::ArrayXf>(to, part.size()) =
          (samplesOf(mix, c, part) - conditioning.offsets[c]) / conditioning.expansion(c, k);
      to += part.size();
    }
  }
  return conditioned;
}

}  // namespace unbraid

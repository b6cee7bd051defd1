#include "separation/conditioning.h"

#include <algorithm>
#include <cmath>

#include "dsp/error.h"

namespace unbraid {
namespace {

constexpr double kShortestSeconds = 0.25;
constexpr int kFewestSamples = 256;
constexpr double kDeadPower = 1e-7;  // of the loudest channel's
constexpr double kHissPower =
    1e-2;  // below this, a channel that never changes level holds only its own noise
constexpr double kDependentPower = 1e-6;  // what a copy leaves unexplained: its rounding to 16 bits
constexpr double kClippedShare = 1e-3;

Eigen::Map<const Eigen::ArrayXf> samplesOf(const Signals& mix, int channel, Range part) {
  return {mix[channel].data() + part.first, part.size()};
}

std::string channelName(int channel) { return "Channel " + toText(channel + 1); }

struct Moments {
  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;
  Eigen::VectorXd levelSpread;  // variance of the short-term power over its squared mean
};

/// `centred` is scratch, with a column per channel.
[[gnu::noinline]] void addBlock(const Signals& mix, Range block, Eigen::MatrixXd& centred, Moments& moments) {
  for (int i = 0; i < mix.rows(); ++i) {
    auto own = centred.col(i).head(block.size());
    own = samplesOf(mix, i, block).cast<double>() - moments.mean[i];
    for (int j = 0; j <= i; ++j) {
      const double product = own.dot(centred.col(j).head(block.size()));
      moments.covariance(i, j) += product;
      if (j == i) moments.levelSpread[i] += product * product / block.size();
    }
  }
}

/// In double precision, which holds the square of any float.
Moments momentsOf(const Signals& mix, const std::vector<Range>& parts, int blockSize) {
  const int channels = mix.rows();
  const double length = lengthOf(parts);
  Moments moments{Eigen::VectorXd::Zero(channels), Eigen::MatrixXd::Zero(channels, channels),
                  Eigen::VectorXd::Zero(channels)};
  for (const Range part : parts) {
    for (int c = 0; c < channels; ++c) moments.mean[c] += samplesOf(mix, c, part).cast<double>().sum();
  }
  moments.mean /= length;
  Eigen::MatrixXd centred(blockSize, channels);
  for (const Range part : parts) {
    for (int first = part.first; first < part.last; first += blockSize) {
      addBlock(mix, {first, std::min(first + blockSize, part.last)}, centred, moments);
    }
  }
  moments.covariance = (moments.covariance / length).selfadjointView<Eigen::Lower>().toDenseMatrix();
  moments.levelSpread =
      moments.levelSpread.array() / length / moments.covariance.diagonal().array().square() - 1;
  return moments;
}

bool isDead(const Moments& moments, int channel) {
  Eigen::Index loudest = 0;
  const double power =
      moments.covariance(channel, channel) / moments.covariance.diagonal().maxCoeff(&loudest);
  const bool steady = moments.levelSpread[channel] < 0.1 * moments.levelSpread[loudest];
  return power < kDeadPower || (power < kHissPower && steady);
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

int lengthOf(const std::vector<Range>& parts) {
  int length = 0;
  for (const Range part : parts) length += part.size();
  return length;
}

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
  const int channels = mix.rows();
  const Moments moments = momentsOf(mix, parts, std::max(128, static_cast<int>(0.03 * sampleRate)));

  // Gram-Schmidt on the covariance: `left` is what the kept channels do not explain, `explained` the rest.
  std::vector<int> kept;
  Eigen::MatrixXd left = moments.covariance;
  Eigen::MatrixXd explained = Eigen::MatrixXd::Zero(channels, channels);
  int dead = -1;
  for (int c = 0; c < channels; ++c) {
    if (isDead(moments, c)) {
      report.warnings.push_back(channelName(dead = c) + " is dead, so it was left out.");
    } else if (left(c, c) < kDependentPower * moments.covariance(c, c)) {
      report.warnings.push_back(channelName(c) +
                                " is a copy or a mix of other channels, so it was left out.");
    } else {
      kept.push_back(c);
      const Eigen::VectorXd share = left.col(c) / left(c, c);
      const Eigen::RowVectorXd news = Eigen::RowVectorXd::Unit(channels, c) - explained.row(c);
      explained += share * news;
      left -= (share * left.row(c)).eval();
      if (isClipped(mix, c))
        report.warnings.push_back(channelName(c) + " is clipped, which limits the separation.");
    }
  }
  if (kept.size() < 2) {
    const std::string cause =
        dead >= 0 ? channelName(dead) + " is dead" : "The channels all carry the same signal";
    throw Refusal("mono",
                  cause + ", so the recording is really mono; separation needs two or more microphones.");
  }

  Eigen::MatrixXf expansion(channels, kept.size());
  for (int k = 0; k < kept.size(); ++k) {
    expansion.col(k) =
        (explained.col(kept[k]) * std::sqrt(moments.covariance(kept[k], kept[k]))).cast<float>();
    for (const int other : kept) expansion(other, k) *= static_cast<float>(other == kept[k]);
  }
  return {kept, moments.mean.cast<float>(), expansion};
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

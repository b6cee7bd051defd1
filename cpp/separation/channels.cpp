#include "separation/channels.h"

#include <algorithm>

namespace unbraid {
namespace {

constexpr double kDeadPower = 1e-7;       // of the loudest channel's
constexpr double kHissPower = 1e-2;       // below this, a steady channel holds only its own noise
constexpr double kDependentPower = 1e-6;  // what a copy leaves unexplained: its rounding to 16 bits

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
  return !(power >= kDeadPower) || (power < kHissPower && steady);
}

/// The live channels, least like the others first: a mix-down resembles every microphone, and so comes after
/// them.
std::vector<std::pair<int, int>> byLikeness(const Eigen::MatrixXd& covariance, const std::vector<int>& live) {
  std::vector<std::pair<int, int>> ranked;
  for (const int c : live) {
    double likeness = 0;
    for (const int other : live)
      likeness += std::pow(covariance(c, other), 2) / covariance(c, c) / covariance(other, other);
    ranked.emplace_back(static_cast<int>(std::lround(1000 * likeness)), c);  // rounded, so that copies tie
  }
  std::ranges::sort(ranked);
  return ranked;
}

}  // namespace

int lengthOf(const std::vector<Range>& parts) {
  int length = 0;
  for (const Range part : parts) length += part.size();
  return length;
}

Channels channelsOf(const Signals& mix, const std::vector<Range>& parts, double sampleRate) {
  const int count = mix.rows();
  const Moments moments = momentsOf(mix, parts, std::max(128, static_cast<int>(0.03 * sampleRate)));
  Channels channels{std::vector(count, Role::kDead), moments.mean, moments.covariance.diagonal().cwiseSqrt(),
                    Eigen::MatrixXd::Zero(count, count)};
  std::vector<int> live;
  for (int c = 0; c < count; ++c) {
    if (!isDead(moments, c)) live.push_back(c);
  }
  // Gram-Schmidt on the covariance: `left` is what the independent channels so far do not explain.
  Eigen::MatrixXd left = moments.covariance;
  for (const auto& [likeness, c] : byLikeness(moments.covariance, live)) {
    const bool independent = left(c, c) >= kDependentPower * moments.covariance(c, c);
    channels.roles[c] = independent ? Role::kIndependent : Role::kDependent;
    if (!independent) continue;
    const Eigen::VectorXd share = left.col(c) / left(c, c);
    const Eigen::RowVectorXd news = Eigen::RowVectorXd::Unit(count, c) - channels.weights.row(c);
    channels.weights += share * news;
    left -= (share * left.row(c)).eval();
  }
  return channels;
}

}  // namespace unbraid

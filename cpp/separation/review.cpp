#include "separation/review.h"

#include "dsp/error.h"

namespace unbraid {
namespace {

constexpr float kEmptyShare = 3e-3F;  // of the loudest track's power
constexpr float kAlike = 0.35F;       // correlation of two tracks' levels

/// The short-term level, centred and of unit norm.
Eigen::VectorXf envelopeOf(std::span<const float> samples, int blockSize, float scale) {
  Eigen::VectorXf levels(samples.size() / blockSize);
  for (int b = 0; b < levels.size(); ++b) {
    levels[b] =
        (Eigen::VectorXf::Map(&samples[static_cast<std::size_t>(b) * blockSize], blockSize) * scale).norm();
  }
  levels.array() -= levels.mean();
  return levels.normalized();
}

}  // namespace

void reviewTracks(const Model& model, const Images& images, const Tracks& tracks, Report& report) {
  const int count = model.filter.sources, width = tracks.sources.rows() / count;
  const int blockSize = std::max(8, static_cast<int>(0.03 * model.sampleRate));
  // Over a short clip, levels agree by chance.
  const float alike =
      kAlike + 1.5F / std::sqrt(static_cast<float>(tracks.sources.columns()) / static_cast<float>(blockSize));
  const std::string advice =
      ": there may be fewer sources than " + toText(count) + ", or the separation is poor.";
  std::vector<Eigen::VectorXf> envelopes;
  for (int n = 0; n < count; ++n) {
    if (images.power.row(model.order[n]).maxCoeff() < kEmptyShare * images.power.maxCoeff()) {
      report.warnings.push_back("Source " + toText(n + 1) + " is nearly silent" + advice);
      return;
    }
    const int channel = model.microphones[n];
    envelopes.push_back(envelopeOf(tracks.sources[n * width + (width > 1 ? channel : 0)], blockSize,
                                   1 / model.conditioning.expansion.row(channel).cwiseAbs().maxCoeff()));
    for (int other = 0; other < n; ++other) {
      if (envelopes[n].dot(envelopes[other]) < alike) continue;
      report.warnings.push_back("Sources " + toText(other + 1) + " and " + toText(n + 1) +
                                " rise and fall together" + advice);
      return;
    }
  }
}

}  // namespace unbraid

#include "separation/review.h"

#include "dsp/dots.h"
#include "dsp/error.h"
#include "stages/envelope.h"

namespace unbraid {

Task<Array2<float>> envelopesOf(const Model& model, const Images& images, const Tracks& tracks, int length,
                                Team& team) {
  const int count = model.filter.sources, width = tracks.sources.rows() / count;
  const int blockSize = std::max(8, static_cast<int>(0.03 * model.sampleRate));
  std::vector<float> samples(width > 0 ? tracks.sources.columns() : length);
  Array2<float> envelopes(count, static_cast<int>(samples.size()) / blockSize);
  const auto measure = [&](Range track) {
    const int n = track.first, channel = model.microphones[n];
    const auto kept = std::ranges::find(model.conditioning.kept, channel) - model.conditioning.kept.begin();
    if (width > 0) {
      // Levelled again, so that the squares fit a float.
      std::ranges::fill(samples, 0);
      addScaled(tracks.sources[n * width + (width > 1 ? channel : 0)],
                1 / model.conditioning.expansion(channel, kept), samples.data());
    } else {
      images.render(model.order[n], model.order[n] + 1, static_cast<int>(kept), samples);
    }
    std::ranges::copy(envelopeOf(samples, blockSize), envelopes[n].begin());
  };
  co_await team.forEach({count}, measure, envelopes);
  co_return envelopes;
}

void reviewTracks(const Model& model, const Eigen::MatrixXf& power, const Array2<float>& envelopes,
                  Report& report) {
  constexpr float kEmptyShare = 3e-3F;  // of the loudest track's power
  const std::string advice =
      ": there may be fewer sources than " + toText(envelopes.rows()) + ", or the separation is poor.";
  for (int n = 0; n < envelopes.rows(); ++n) {
    if (power.row(model.order[n]).maxCoeff() < kEmptyShare * power.maxCoeff()) {
      report.warnings.push_back("Source " + toText(n + 1) + " is nearly silent" + advice);
      return;
    }
    for (int other = 0; other < n; ++other) {
      if (!riseAndFallTogether(envelopes[n], envelopes[other])) continue;
      report.warnings.push_back("Sources " + toText(other + 1) + " and " + toText(n + 1) +
                                " rise and fall together" + advice);
      return;
    }
  }
}

}  // namespace unbraid

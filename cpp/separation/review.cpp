#include "separation/review.h"

#include "dsp/error.h"
#include "stages/envelope.h"

namespace unbraid {

void reviewTracks(const Model& model, const Eigen::MatrixXf& power, const Tracks& tracks, Report& report) {
  const int count = model.filter.sources, width = tracks.sources.rows() / count;
  constexpr float kEmptyShare = 3e-3F;  // of the loudest track's power
  const std::string advice =
      ": there may be fewer sources than " + toText(count) + ", or the separation is poor.";
  std::vector<Eigen::ArrayXf> envelopes;
  for (int n = 0; n < count; ++n) {
    if (power.row(model.order[n]).maxCoeff() < kEmptyShare * power.maxCoeff()) {
      report.warnings.push_back("Source " + toText(n + 1) + " is nearly silent" + advice);
      return;
    }
    const int channel = model.microphones[n];
    envelopes.push_back(envelopeOf(tracks.sources[n * width + (width > 1 ? channel : 0)], static_cast<int>(0.03 * model.sampleRate),
                                   1 / model.conditioning.expansion.row(channel).cwiseAbs().maxCoeff()));
    for (int other = 0; other < n; ++other) {
      if (!riseAndFallTogether(envelopes[n], envelopes[other])) continue;
      report.warnings.push_back("Sources " + toText(other + 1) + " and " + toText(n + 1) +
                                " rise and fall together" + advice);
      return;
    }
  }
}

}  // namespace unbraid

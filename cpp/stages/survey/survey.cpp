#include "stages/survey/survey.h"

#include "dsp/quantile.h"
#include "stages/demixing/gain_demixing.h"
#include "stages/survey/directions.h"
#include "stages/survey/noise_share.h"

namespace unbraid {
namespace {

/// Under gains alone, a phase difference is as likely to lead as to lag, whatever the levels. This is the
/// squared z-score of its mean in the upper quartile of the bins, which chance puts near 1.5. With `byLevel`,
/// each point counts by which microphone is louder, since sources that mirror each other cancel in the plain
/// mean.
float phaseBias(const Snapshot& snapshot, bool byLevel) {
  const Spectrogram& x = snapshot.x;
  std::vector<float> scores;
  for (int f = snapshot.band.first; f < snapshot.band.last; ++f) {
    float score = 0;
    for (int m = 1; m < x.layers(); ++m) {
      Lane total = {}, spread = {};
      for (int g = 0; g < x.groups(); ++g) {
        const ComplexLane a = x.at(f, g)[m], b = x.at(f, g)[m - 1];
        const Lane scale = 1.F / (snapshot.power.at(f)[g] + 1e-15F);
        const Lane turn = timesConj(a, b).im * scale * (byLevel ? (norm(a) - norm(b)) * scale : splat(1));
        total += turn, spread += turn * turn;
      }
      score += sum(total) * sum(total) / (sum(spread) + 1e-12F);
    }
    scores.push_back(score / static_cast<float>(x.layers() - 1));
  }
  return quantile(scores, 0.75F);
}

/// For sources that never sound alone, and so show no directions.
bool seemsMixedByGains(const Snapshot& snapshot) {
  constexpr double kLowestAudioRate =
      2000;  // slower signals come from electrodes and the like, not from a room
  constexpr float kMostBias = 3;
  return snapshot.sampleRate < kLowestAudioRate ||
         std::max(phaseBias(snapshot, false), phaseBias(snapshot, true)) < kMostBias;
}

/// Whether gains and delays are the whole truth. The bounds lie between simulated free fields and rooms.
bool areSharp(const Directions& directions, const Snapshot& snapshot) {
  constexpr float kLeastFit = 0.5F;
  constexpr float kDryFit = 0.7F;      // below this, panned sources may have had reverberation added
  constexpr float kMostExcess = 2;     // several directions can piece together one coloured response
  constexpr float kMostEcho = 0.016F;  // microphones close to the mouths in a room show 0.04 and more
  if (directions.fit < kLeastFit || directions.excess > kMostExcess) return false;
  if (directions.delayed) return directions.echo < kMostEcho;
  // Where one source dominates, whitening turns every wrong direction into the same one, which then fits.
  return (directions.fit > kDryFit && directions.clear > 1) || seemsMixedByGains(snapshot);
}

}  // namespace

Task<Survey> surveyOf(const Snapshot& snapshot, int sources, std::uint32_t seed, Team& team) {
  constexpr float kTellingFit = 0.2F;   // too poor to separate by, but no chance
  constexpr float kNoisyShare = 0.03F;  // 15 dB down
  Directions directions = findDirections(snapshot, sources, seed);
  const bool sharp = areSharp(directions, snapshot);
  const bool gains =
      sharp ? !directions.delayed : directions.owedToDelays < kTellingFit && seemsMixedByGains(snapshot);

  Survey survey{Mixing::kRoom, {}, directions.noise, !sharp && noiseShare(snapshot) > kNoisyShare, {}};
  if (sharp) {
    survey.mixing = Mixing::kDelays;
    survey.paths = std::move(directions.found);
    survey.count = Count{directions.clear, std::min(0.3F + directions.fit, 1.F)};
  }
  if (gains) {
    // Sources that never sound alone have no zones of their own, but each still adds a dimension.
    const int dimensions = strongComponents(snapshot.x, sharp ? 1e-2F : 1e-3F);
    survey.mixing = Mixing::kGains;
    if (!sharp || dimensions > directions.clear) survey.count = Count{dimensions, 0.5F};
  }
  if (!sharp && !gains) survey.count = co_await takeCensus(snapshot, seed, team);
  co_return survey;
}

}  // namespace unbraid

#include "stages/survey.h"

#include "stages/directions.h"
#include "stages/gain_demixing.h"
#include "stages/noise_floor.h"

namespace unbraid {

Task<Survey> surveyOf(const Snapshot& snapshot, int sources, std::uint32_t seed, Team& team) {
  constexpr float kSharpFit = 0.5F;     // free fields reach 0.6 and more; very dry rooms 0.4
  constexpr float kNoisyShare = 0.03F;  // 15 dB down
  constexpr double kLowestAudioRate =
      2000;  // slower signals come from electrodes and the like, which have no room
  Directions directions = findDirections(snapshot, sources, seed);
  const bool sharp = directions.fit > kSharpFit;
  const bool gains =
      sharp ? !directions.delayed : snapshot.sampleRate < kLowestAudioRate || showsNoPhase(snapshot);

  Survey survey{Mixing::kRoom, {}, !sharp && noiseShare(snapshot) > kNoisyShare, {}};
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

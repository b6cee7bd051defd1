// Picks out the time-frequency points that tell most about where the sources are.
#pragma once

#include "dsp/stft.h"
#include "stages/sparse/kmeans.h"

namespace unbraid {

/// A bin's points as unit vectors, for `Distance::kAngle`, weighted by their norms.
Points directionsOf(const Spectrogram& x, int bin);

/// 1 − |⟨x̃(t), x̃(t ± 1)⟩|, the larger of the two: near zero where one source is heard alone for three frames.
std::vector<Lane> unsteadiness(const Points& directions);

/// Points from all over a spectrogram.
struct ChosenPoints {
  Points directions;              // all of weight one
  std::vector<Lane> frequencies;  // radians per sample
  std::vector<Lane> norms;

  [[nodiscard]] int groups() const { return directions.values.rows(); }
  [[nodiscard]] int channels() const { return directions.values.columns() / 2; }
  [[nodiscard]] ComplexLane at(int group, int channel) const {
    return {directions.values[group][2 * channel], directions.values[group][2 * channel + 1]};
  }
};

/// Those with the highest positive `scores`: the `share` of as many points as lie under 8 kHz, so that an
/// empty band above changes nothing. A large choice is thinned evenly.
ChosenPoints choosePoints(const Spectrogram& x, const Weights& scores, double share, double binHertz);

/// Chooses by magnitude, tilted against the low bins, whose phase says little about delay.
ChosenPoints strongPoints(const Spectrogram& x, double share, double binHertz);

}  // namespace unbraid

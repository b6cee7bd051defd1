// The full-rank model x(f,t) ~ CN(0, Σₙ vₙ(f,t) Rₙ(f)) and its Wiener filter (Duong, Vincent and Gribonval,
// 2010), with variances v kept smooth over neighbouring bins and frames.
#pragma once

#include "stages/filter.h"

namespace unbraid {

struct FullRankModel {
  BinMatrices covariances;  // R, in the space of the whitened mixture
  Weights variances;        // v
};

/// Gives each point's power to the classes by their masks.
FullRankModel modelFromMasks(const Spectrogram& x, Weights masks);

/// Raises the likelihood for `steps` steps; the covariances stay as they are unless `adapt`.
Task<> refine(const Spectrogram& x, FullRankModel& model, int steps, bool adapt, Team& team);

/// The image of class n is vₙ Rₙ Σ⁻¹ x, taken back to the microphones by `synthesis`.
SpectralImages wienerImages(Spectrogram x, FullRankModel model, const BinMatrices& synthesis, int sources);

/// Estimates the variances of a new block `x` under the filter's covariances.
Task<SpectralImages> recoverByWiener(const Filter& filter, Spectrogram x, Team& team);

}  // namespace unbraid

// Capsules for time-frequency points, and routing by agreement between them (Sabour, Frosst and Hinton,
// 2017).
//
// A point's pose is x xᴴ / |x|² less its trace, at unit length. For two channels that is the magnitude and
// phase of their ratio as a point on a sphere, where phase does not wrap and neither channel is the
// reference.
#pragma once

#include "dsp/matrices.h"
#include "dsp/stft.h"
#include "dsp/team.h"

namespace unbraid {

struct SourceCapsules {
  BinMatrices poses;  // per source
  Weights couplings;
};

/// In each bin, routes the points' primary capsules to one capsule per source, for `rounds` rounds.
Task<SourceCapsules> routeToSources(const Spectrogram& x, int sources, int rounds, std::uint32_t seed,
                                    Team& team);

/// Routes the points of each frame and band to one capsule per source, so that they sway each other, and
/// makes masks of the lengths of what each point sends. `poses` must be aligned across bins.
Task<Weights> capsuleMasks(const Spectrogram& x, const BinMatrices& poses, int rounds, Team& team);

}  // namespace unbraid

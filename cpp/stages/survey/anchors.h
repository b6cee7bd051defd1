#pragma once

#include "stages/survey/snapshot.h"

namespace unbraid {

/// A first guess at the share of every frame that belongs to each class, as one bin of `Weights`.
///
/// Frames that one source fills look alike to the microphones, and are the corners of the cloud of all frames
/// (Laufer-Goldshtein, Talmon and Gannot, 2018). A class is the frames that resemble one such anchor.
Weights priorsFromAnchors(const Snapshot& snapshot, const Weights& trust, int dimensions, int classes,
                          std::uint32_t seed);

}  // namespace unbraid

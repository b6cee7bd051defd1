// Demixing leaves each output an arbitrary gain in each bin. Taking it back through the mixing matrix to the
// microphones removes that (Murata, Ikeda and Ziehe, 2001).
#pragma once

#include "stages/demixing/demixing.h"

namespace unbraid {

struct ProjectedBack {
  Filter filter;
  Images images;
};

/// The first `sources` outputs are the sources; any others are left to the residual.
ProjectedBack projectBack(Demixed demixed, int sources, Framing framing);

}  // namespace unbraid

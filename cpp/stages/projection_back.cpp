#include "stages/projection_back.h"

namespace unbraid {

ProjectedBack projectBack(Demixed demixed, int sources, Framing framing) {
  const int bins = demixed.outputs.bins(), m = demixed.outputs.layers();
  BinMatrices demixing(bins, 1, sources, m), mixing(bins, 1, m, sources), columns(bins, sources, m, m);
  for (int f = 0; f < bins; ++f) {
    for (int n = 0; n < sources; ++n) {
      for (int i = 0; i < m; ++i) {
        demixing(f)(n, i) = demixed.demixing(f)(n, i);
        columns(f, n)(i, n) = mixing(f)(i, n) = demixed.mixing(f)(i, n);
      }
    }
  }
  return {linearFilter(framing, std::move(demixing), std::move(mixing)),
          imagesOf({std::move(demixed.outputs), {}, std::move(columns)}, framing)};
}

}  // namespace unbraid

#include "stages/demixing/projection_back.h"

namespace unbraid {

ProjectedBack projectBack(Demixed demixed, int sources, Framing framing) {
  const int bins = demixed.outputs.bins(), m = demixed.outputs.layers();
  BinMatrices demixing(bins, 1, sources, m), mixing(bins, 1, m, sources);
  for (int f = 0; f < bins; ++f) {
    demixing(f) = demixed.demixing(f).topRows(sources);
    mixing(f) = demixed.mixing(f).leftCols(sources);
  }
  return {linearFilter(framing, std::move(demixing), mixing),
          imagesOf(projectedBack(std::move(demixed.outputs), mixing, sources), framing)};
}

}  // namespace unbraid

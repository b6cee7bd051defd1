#include "stages/filter.h"

namespace unbraid {

Filter linearFilter(Framing framing, BinMatrices demixing, BinMatrices mixing) {
  return {.recovery = Recovery::kLinear,
          .sources = demixing.height(),
          .complete = demixing.height() == demixing.width(),
          .framing = framing,
          .analysis = std::move(demixing),
          .synthesis = std::move(mixing)};
}

Filter gainsFilter(const Eigen::MatrixXf& demixing, const Eigen::MatrixXf& mixing) {
  const int n = static_cast<int>(demixing.rows()), m = static_cast<int>(demixing.cols());
  Filter filter = linearFilter({}, {1, 1, n, m}, {1, 1, m, n});
  filter.recovery = Recovery::kGains;
  filter.analysis(0) = demixing.cast<Complex>();
  filter.synthesis(0) = mixing.cast<Complex>();
  return filter;
}

}  // namespace unbraid

#include "stages/plots.h"

#include <algorithm>

namespace unbraid {

void plotPoints(std::span<const Lane> weights, Report& report, const std::function<Plotted(int)>& place) {
  const int count = static_cast<int>(weights.size()) * kLanes, stride = groupsOf(count, kPlotPoints);
  std::vector<float> rows;
  for (int i = 0; i < count; i += stride) {
    const int g = i / kLanes, lane = i % kLanes;
    if (weights[g][lane] == 0) continue;
    const Plotted point = place(g);
    rows.insert(rows.end(), {point.x[lane], point.y[lane], static_cast<float>(point.source[lane])});
  }
  report.learned["points"] = Eigen::Map<Eigen::MatrixXf>(rows.data(), 3, std::ssize(rows) / 3).transpose();
}

void plotMixing(Eigen::MatrixXf mixing, Report& report) {
  for (int n = 0; n < mixing.cols(); ++n) mixing.col(n) *= mixing.col(n).sum() < 0 ? -1.F : 1.F;
  report.learned["centres"] = mixing.topRows(2).transpose();
  report.learned["mixingMatrix"] = std::move(mixing);
}

void plotConvergence(std::span<const float> curve, Report& report) {
  report.learned["convergence"] = Eigen::Map<const Eigen::MatrixXf>(curve.data(), 1, std::ssize(curve));
}

void reorderSources(std::span<const int> order, Report& report) {
  for (auto& [name, table] : report.learned) {
    const Eigen::MatrixXf before = table;
    for (int track = 0; track < order.size(); ++track) {
      if (name == "centres") {
        table.row(track) = before.row(order[track]);
      } else if (name == "mixingMatrix" || name == "delays" || name == "alignment") {
        table.col(track) = before.col(order[track]);
      } else if (name == "points") {
        for (int i = 0; i < table.rows(); ++i) {
          if (before(i, 2) == static_cast<float>(order[track])) table(i, 2) = static_cast<float>(track);
        }
      }
    }
  }
}

}  // namespace unbraid

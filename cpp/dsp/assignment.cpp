// Shortest augmenting paths with dual potentials (the Hungarian method), cubic in the size.
#include "dsp/assignment.h"

#include <algorithm>

namespace unbraid {

std::vector<int> bestAssignment(const Eigen::MatrixXf& scores) {
  const int rows = static_cast<int>(scores.rows()), columns = static_cast<int>(scores.cols());
  const int size = std::max(rows, columns);
  struct Column {
    int owner = -1, from = -1;
    double price = 0, distance = 0;
    bool settled = false;
  };
  std::vector<Column> all(size);
  const auto cost = [&](int row, int c) {
    return all[c].price - (row < rows && c < columns ? scores(row, c) : 0);
  };

  for (int row = 0; row < size; ++row) {
    for (int c = 0; c < size; ++c) all[c].distance = cost(row, c), all[c].from = -1, all[c].settled = false;
    int nearest = 0;
    while (true) {
      nearest = -1;
      for (int c = 0; c < size; ++c) {
        if (!all[c].settled && (nearest < 0 || all[c].distance < all[nearest].distance)) nearest = c;
      }
      const int owner = all[nearest].owner;
      if (owner < 0) break;
      all[nearest].settled = true;
      for (int c = 0; c < size; ++c) {
        const double detour = all[nearest].distance + cost(owner, c) - cost(owner, nearest);
        if (!all[c].settled && detour < all[c].distance) all[c].distance = detour, all[c].from = nearest;
      }
    }
    for (Column& column : all) column.price += column.settled ? all[nearest].distance - column.distance : 0;
    for (int c = nearest; c >= 0; c = all[c].from)
      all[c].owner = all[c].from < 0 ? row : all[all[c].from].owner;
  }

  std::vector<int> chosen(rows, -1);
  for (int c = 0; c < columns; ++c) {
    if (all[c].owner < rows) chosen[all[c].owner] = c;
  }
  return chosen;
}

}  // namespace unbraid

#include "bindings/convert.h"

namespace unbraid {
namespace {

int lengthOf(const val& list) { return list["length"].as<int>(); }

}  // namespace

std::vector<std::uint8_t> bytesFrom(const val& array) {
  std::vector<std::uint8_t> bytes(lengthOf(array));
  viewOf(std::span(bytes)).call<void>("set", array);
  return bytes;
}

Signals signalsFrom(const val& channels) {
  Signals signals(lengthOf(channels), lengthOf(channels) > 0 ? lengthOf(channels[0]) : 0);
  for (int c = 0; c < signals.rows(); ++c) viewOf(signals[c]).call<void>("set", channels[c]);
  return signals;
}

val toJs(const Signals& signals) {
  val channels = val::array();
  for (int c = 0; c < signals.rows(); ++c) channels.set(c, copyOf(signals[c]));
  return channels;
}

Eigen::MatrixXf matrixFrom(const val& rows) {
  const Signals values = signalsFrom(rows);
  return Eigen::Map<const Eigen::MatrixXf>(values.all().data(), values.columns(), values.rows()).transpose();
}

val toJs(const Eigen::MatrixXf& matrix) {
  val rows = val::array();
  for (int i = 0; i < matrix.rows(); ++i) {
    const Eigen::VectorXf row = matrix.row(i);
    rows.set(i, val::global("Array").call<val>("from", viewOf(std::span(row.data(), row.size()))));
  }
  return rows;
}

}  // namespace unbraid

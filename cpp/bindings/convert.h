// Copies between JavaScript values and the core's types.
#pragma once

#include <emscripten/val.h>

#include <Eigen/Core>
#include <span>

#include "dsp/array.h"

namespace unbraid {

using emscripten::val;

/// A typed array over the module's memory, valid until the next allocation.
template <class T>
val viewOf(std::span<T> values) {
  return val(emscripten::typed_memory_view(values.size(), values.data()));
}

/// A typed array that JavaScript owns.
template <class T>
val copyOf(std::span<T> values) {
  return viewOf(values).template call<val>("slice");
}

std::vector<std::uint8_t> bytesFrom(const val& array);

/// From and to `Float32Array[]`, all of one length.
Signals signalsFrom(const val& channels);
val toJs(const Signals& signals);

/// From and to `number[][]`, by rows.
Eigen::MatrixXf matrixFrom(const val& rows);
val toJs(const Eigen::MatrixXf& matrix);

}  // namespace unbraid

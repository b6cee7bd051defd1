#include "dsp/dots.h"

#include <array>

namespace unbraid {
namespace {

/// Sums and operands together must fit the 16 vector registers of x86.
template <int Rows, int Columns>
void addBlock(const Lane* a, int aStride, const Lane* b, int bStride, int steps, Lane* totals, int width) {
  std::array<std::array<Lane, Columns>, Rows> block{};
#pragma GCC unroll 1
  for (; steps > 0; --steps, a += aStride, b += bStride) {
    for (int j = 0; j < Columns; ++j) {
      for (int i = 0; i < Rows; ++i) block[i][j] += a[i] * b[j];
    }
  }
  for (int i = 0; i < Rows; ++i) {
    for (int j = 0; j < Columns; ++j) totals[i * width + j] += block[i][j];
  }
}

template <int Rows, int Columns>
void addRows(const Lane* a, int aStride, Sequences b, int column, int steps, Lane* totals) {
  for (; column + Columns <= b.count; column += Columns) {
    addBlock<Rows, Columns>(a, aStride, b.first + column, b.stride, steps, totals + column, b.count);
  }
  if constexpr (Columns > 1) addRows<Rows, Columns / 2>(a, aStride, b, column, steps, totals);
}

}  // namespace

float dot(std::span<const float> a, const float* b) {
  Lane even = {}, odd = {};
  const float *from = a.data(), *end = from + a.size();
  for (; end - from >= 2 * kLanes; from += 2 * kLanes, b += 2 * kLanes) {
    even += load(from) * load(b), odd += load(from + kLanes) * load(b + kLanes);
  }
  while (from < end) even[0] += *from++ * *b++;
  return sum(even + odd);
}

void addScaled(std::span<const float> from, float weight, float* __restrict to) {
  for (const float value : from) *to++ += weight * value;
}

void addDots(Sequences a, Sequences b, int steps, Lane* totals) {
  int row = 0;
  if (a.count == 1) return addRows<1, 8>(a.first, a.stride, b, 0, steps, totals);
  if (a.count % 2 == 1) addRows<3, 3>(a.first, a.stride, b, 0, steps, totals), row = 3;
  for (; row < a.count; row += 2) addRows<2, 4>(a.first + row, a.stride, b, 0, steps, totals + row * b.count);
}

}  // namespace unbraid

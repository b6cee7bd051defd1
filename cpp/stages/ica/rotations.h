// Matrices with orthonormal rows, which keep white signals white.
#pragma once

#include "dsp/matrices.h"
#include "dsp/random.h"

namespace unbraid {

/// (W Wᴴ)^−½ W: the nearest, which favours no row.
Matrix decorrelated(const Matrix& w);

/// Gram-Schmidt: each row gives way to those above it.
Matrix deflated(Matrix w);

/// Real, and uniformly distributed.
Matrix randomRotation(int size, Random& random);

/// The furthest that a unit row has moved, a change of sign or phase aside.
float largestTurn(const Matrix& before, const Matrix& after);

}  // namespace unbraid

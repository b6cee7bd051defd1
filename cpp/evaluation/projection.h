#pragma once

#include "evaluation/correlations.h"

namespace unbraid {

/// For each of the `targets`, the energy of its least-squares fit by filtered copies of the `bases`, with as
/// many taps as there are lags. No base may be silent.
std::vector<double> projectedEnergies(const Correlations& correlations, const std::vector<int>& bases,
                                      const std::vector<int>& targets);

}  // namespace unbraid

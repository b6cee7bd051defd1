// How few coefficients hold a signal's power: R. Saab, 2005, section 2.1.4.
#pragma once

#include "dsp/team.h"

namespace unbraid {

/// [domain][share]: the fraction of coefficients that holds each share of the power, as the mean over the
/// signals that are not silent. The domains are an STFT with each of the windows, Fourier's, and time.
Task<Array2<float>> sparsity(const std::vector<std::span<const float>>& signals,
                             const std::vector<int>& windows, std::span<const float> shares, Team& team);

}  // namespace unbraid

#pragma once

#include <cstdint>

#include "dsp/team.h"
#include "simulation/responses.h"

namespace unbraid {

/// Each source as each microphone hears it, cut to the sources' length: [source · microphones + microphone].
/// Takes one loop of the team.
Task<Signals> imagesOf(const Signals& sources, const Responses& responses, Team& team);

Signals sumOf(const Signals& images, int microphones);

/// Adds white Gaussian noise, independent at each microphone, `snr` dB below the whole mixture. Returns it.
Signals addNoise(Signals& mixture, double snr, std::uint32_t seed);

}  // namespace unbraid

// The two things that the core does with a mixture: learn a model, and apply one.
#pragma once

#include "separation/request.h"
#include "separation/tracks.h"

namespace unbraid {

/// What to render: nothing, each source at its best microphone, or each source at all of them.
enum class Output : std::uint8_t { kNone, kSources, kImages };

struct Separation {
  Model model;
  Report report;
  Tracks tracks;
};

/// Learns from all of `mix`, which it also separates.
Task<Separation> learn(Signals mix, double sampleRate, const Request& request, Output output, Team& team);

Task<Tracks> apply(const Model& model, const Signals& mix, Output output, Team& team);

}  // namespace unbraid

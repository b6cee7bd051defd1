// Jobs that prepare recordings for separation: bringing files onto one clock, and choosing what to learn
// from.
#include <emscripten/bind.h>

#include "bindings/convert.h"
#include "bindings/job.h"
#include "dsp/resample.h"
#include "recordings/excerpt.h"
#include "recordings/synchronisation.h"
#include "separation/conditioning.h"

namespace unbraid {
namespace {

Signals finiteSignalsFrom(const val& channels) {
  Signals signals = signalsFrom(channels);
  requireFinite(signals);
  return signals;
}

Task<val> resampleJob(val request, Team& /*team*/) {
  co_return toJs(resample(signalsFrom(request["channels"]), request["first"].as<double>(),
                          request["step"].as<double>(), request["length"].as<int>(),
                          request["reach"].as<int>()));
}

Task<val> matchJob(val request, Team& /*team*/) {
  const Match match = findMatch(signalsFrom(request["reference"]), signalsFrom(request["other"]),
                                request["sampleRate"].as<double>());
  val reply = val::object();
  reply.set("time", match.time);
  reply.set("offset", match.offset);
  reply.set("clarity", match.clarity);
  co_return reply;
}

Task<val> slipJob(val request, Team& /*team*/) {
  const Slip slip = measureSlip(signalsFrom(request["reference"]), signalsFrom(request["other"]),
                                emscripten::convertJSArrayToNumberVector<double>(request["times"]),
                                request["sampleRate"].as<double>());
  val reply = val::object();
  reply.set("delay", slip.delay);
  reply.set("drift", slip.drift);
  reply.set("likeness", slip.likeness);
  reply.set("likenessAsGiven", slip.likenessAsGiven);
  co_return reply;
}

Task<val> signaturesJob(val request, Team& /*team*/) {
  val signatures = val::array();
  for (const val& stretch : request["stretches"]) {
    const std::vector<float> signature =
        signatureOf(finiteSignalsFrom(stretch), request["sampleRate"].as<double>());
    signatures.call<void>("push", copyOf(std::span(signature)));
  }
  co_return signatures;
}

Task<val> chooseJob(val request, Team& team) {
  const Signals signatures = signalsFrom(request["signatures"]);
  co_return val::array(co_await chooseStretches(signatures, request["count"].as<int>(), team));
}

}  // namespace

EMSCRIPTEN_BINDINGS(recordings) {
  defineJob("resample", resampleJob);
  defineJob("match", matchJob);
  defineJob("slip", slipJob);
  defineJob("signatures", signaturesJob);
  defineJob("choose", chooseJob);
}

}  // namespace unbraid

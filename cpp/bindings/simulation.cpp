#include <emscripten/bind.h>

#include "bindings/convert.h"
#include "bindings/job.h"
#include "dsp/energy.h"
#include "dsp/error.h"
#include "simulation/mixing.h"
#include "simulation/room.h"

namespace unbraid {
namespace {

Task<Responses> responsesFrom(val scene, double sampleRate, Team& team) {
  if (!scene["gains"].isUndefined()) {
    co_return responsesOf(
        {matrixFrom(scene["gains"]).cast<double>(), matrixFrom(scene["delays"]).cast<double>()});
  }
  const Eigen::MatrixXf microphones = matrixFrom(scene["microphones"]),
                        sources = matrixFrom(scene["sources"]);
  if (scene["room"].isUndefined()) co_return responsesOf(freeField(microphones, sources, sampleRate));
  const val size = scene["room"]["size"];
  const Room room{{size[0].as<float>(), size[1].as<float>(), size[2].as<float>()},
                  scene["room"]["rt60"].as<double>()};
  team.expect(0.5F);
  co_return co_await roomResponses(room, microphones, sources, sampleRate, team);
}

Task<val> mixJob(val request, Team& team) {
  const val scene = request["scene"];
  const Responses responses = co_await responsesFrom(scene, request["sampleRate"].as<double>(), team);
  const Signals sources = signalsFrom(request["channels"]);
  team.expect(1);
  const Signals images = co_await imagesOf(sources, responses, team);
  if (!team.leads()) co_return val::undefined();
  Signals mixture = sumOf(images, responses.microphones);
  val reply = val::object();
  if (!scene["snr"].isUndefined()) {
    reply.set("noise", toJs(addNoise(mixture, scene["snr"].as<double>(), scene["seed"].as<std::uint32_t>())));
  }
  if (!std::isfinite(energyOf(mixture.all()))) {
    throw Refusal("invalid-audio", "The sources hold samples that are not finite, or too large to mix.");
  }
  reply.set("rt60", responses.rt60);
  reply.set("mixture", toJs(mixture));
  reply.set("images", toJs(images));
  co_return reply;
}

}  // namespace

EMSCRIPTEN_BINDINGS(simulation) { defineJob("mix", mixJob); }

}  // namespace unbraid

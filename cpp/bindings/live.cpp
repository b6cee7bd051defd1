#include <emscripten/bind.h>

#include "bindings/convert.h"
#include "live/live_separator.h"

namespace unbraid {
namespace {

/// From and into `Float32Array[]`, all of one length.
bool push(LiveSeparator& separator, const val& input, const val& output) {
  const Signals block = signalsFrom(input);
  Signals tracks(separator.outputs(), block.columns());
  if (!separator.push(block, tracks)) return false;
  for (int n = 0; n < tracks.rows(); ++n) output[n].call<void>("set", viewOf(tracks[n]));
  return true;
}

}  // namespace

EMSCRIPTEN_BINDINGS(live) {
  emscripten::class_<LiveSeparator>("LiveSeparator")
      .constructor<int, int, double, bool>()
      .function("delay", &LiveSeparator::delay)
      .function("push", &push);
}

}  // namespace unbraid

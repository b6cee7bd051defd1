#pragma once

#include <emscripten/val.h>

#include <string>

#include "dsp/team.h"

namespace unbraid {

/// Turns a request into a reply; both are plain data that can be posted between threads.
using JobFunction = Task<emscripten::val> (*)(emscripten::val request, Team& team);

/// Makes a job available to the library's `runJob(name, request)`. Call it in an EMSCRIPTEN_BINDINGS block.
void defineJob(const std::string& name, JobFunction function);

}  // namespace unbraid

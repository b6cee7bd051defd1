// A model as bytes, to travel between workers. The layout belongs to one build; it is no storage format.
#pragma once

#include <emscripten/val.h>

#include "separation/model.h"

namespace unbraid {

emscripten::val toJs(Model& model);
Model modelFrom(const emscripten::val& bytes);

}  // namespace unbraid

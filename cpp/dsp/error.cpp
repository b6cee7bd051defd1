#include "dsp/error.h"

#include <array>
#include <cstdio>

namespace unbraid {

std::string toText(double value) {
  std::array<char, 32> text{};
  const int length = std::snprintf(text.data(), text.size(), "%.7g", value);
  return {text.data(), static_cast<std::size_t>(length)};
}

}  // namespace unbraid

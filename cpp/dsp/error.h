#pragma once

#include <stdexcept>
#include <string>

namespace unbraid {

/// A job that cannot be done. `code` is one of the library's `ErrorCode`s; the message is one plain sentence.
class Refusal : public std::runtime_error {
 public:
  Refusal(const char* code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] const char* code() const { return code_; }

 private:
  const char* code_;
};

/// A number as a person would write it in a message.
std::string toText(double value);

}  // namespace unbraid

// Chooses the frames that a live separator learns from, and those that they replace.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace unbraid {

/// A source's frames give way to its newer ones, so a talker who moves is relearned, and one who listens is
/// slow to be forgotten. Silence and steady noise replace nothing.
class FrameMemory {
 public:
  FrameMemory(int capacity, int sources);

  /// The slot for a frame of this power in which `source` is the loudest, if it is worth one.
  std::optional<int> admit(float power, int source);

  /// Slots fill from the first.
  [[nodiscard]] int size() const { return static_cast<int>(slots_.size()); }
  [[nodiscard]] int capacity() const { return capacity_; }

 private:
  struct Slot {
    int source;
    std::int64_t frame;
  };
  bool standsOut(float power);

  int capacity_;
  std::int64_t frame_ = 0;
  std::vector<Slot> slots_;
  std::vector<int> counts_;    // [source]: slots
  std::vector<float> recent_;  // powers, in a ring
  float peak_ = 0;
};

}  // namespace unbraid

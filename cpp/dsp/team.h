// The one mechanism for several cores, progress and cancelling.
//
// Every member of a team runs the same job on its own copy of the data. `forEach` deals out the pieces of a
// loop, then swaps what they wrote, so the members stay equal without shared memory. Pieces never depend on
// the size of the team, so neither does the result.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "dsp/array.h"
#include "dsp/task.h"

namespace unbraid {

/// The indices [first, last) of one piece of a loop.
struct Range {
  int first, last;
  [[nodiscard]] int size() const { return last - first; }
};

/// `count` indices in consecutive pieces of `size`.
struct Pieces {
  int count;
  int size = 1;
  [[nodiscard]] int pieces() const { return (count + size - 1) / size; }
  Range operator[](int piece) const { return {piece * size, std::min(count, (piece + 1) * size)}; }
};

/// An array with one row per index of a loop.
class SharedRows {
 public:
  template <class T>
  SharedRows(Array2<T>& array)  // NOLINT(google-explicit-constructor)
      : bytes_(std::as_writable_bytes(array.all())), rowBytes_(array.columns() * sizeof(T)) {}
  std::span<std::byte> operator[](Range rows) const {
    return bytes_.subspan(rows.first * rowBytes_, rows.size() * rowBytes_);
  }

 private:
  std::span<std::byte> bytes_;
  std::size_t rowBytes_;
};

class Team {
 public:
  explicit Team(int rank = 0, int size = 1) : rank_(rank), size_(size) {}

  /// Calls `work(Range)` on this member's pieces; afterwards every member holds all rows of the `shared`
  /// arrays. Anything else that a piece writes stays with its member, who gets that piece again in any equal
  /// loop.
  template <class Work, class... Arrays>
  Task<> forEach(Pieces pieces, Work work, Arrays&... shared) {
    return deal(pieces, std::move(work), {SharedRows(shared)...});
  }

  /// Loops from here on move the progress up to `fraction` of the job, in `loops` equal steps.
  void expect(float fraction, int loops = 1);

  /// Whether this is the member whose reply is used.
  [[nodiscard]] bool leads() const { return rank_ == 0; }

  // The rest is for the host, which resumes the job until it is done.

  void resume();
  [[nodiscard]] float progress() const { return progress_; }
  /// While true, every other member needs `outbox()`, and this one needs theirs before it resumes.
  [[nodiscard]] bool exchanging() const { return exchanging_; }
  [[nodiscard]] std::span<const std::byte> outbox() const { return outbox_; }
  void receive(int sender, std::span<const std::byte> message);

 private:
  using Clock = std::chrono::steady_clock;
  struct Pause;
  Task<> deal(Pieces pieces, std::function<void(Range)> work, std::vector<SharedRows> shared);

  int rank_, size_;
  std::coroutine_handle<> paused_;
  Clock::time_point resumed_ = Clock::now();
  float progress_ = 0, goal_ = 0;
  int loopsToGoal_ = 0;
  bool exchanging_ = false;
  Pieces pieces_{};
  std::vector<SharedRows> shared_;
  std::vector<std::byte> outbox_;
};

/// Runs `job(team)` to its end on a team of one.
template <class Job>
auto runAlone(Job job) {
  Team team;
  auto task = job(team);
  while (!task.done()) team.resume();
  return task.result();
}

}  // namespace unbraid

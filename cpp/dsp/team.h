// The one mechanism for several cores, progress and cancelling.
//
// Every member of a team runs the same job on its own copy of the data. `forEach` deals out the pieces of a
// loop, then swaps what they wrote, so the members stay equal without shared memory. Pieces never depend on
// the size of the team, so neither does the result.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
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
      : bytes_(reinterpret_cast<std::uint8_t*>(array.all().data()), array.all().size_bytes()),
        rowBytes_(array.columns() * sizeof(T)) {}
  std::span<std::uint8_t> operator[](Range rows) const {
    return bytes_.subspan(rows.first * rowBytes_, rows.size() * rowBytes_);
  }

 private:
  std::span<std::uint8_t> bytes_;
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
  /// While true, each member's `writtenBy` must be copied to all the others before they resume.
  [[nodiscard]] bool exchanging() const { return !shared_.empty(); }
  /// The parts of this member's arrays that the loop gave to `member`.
  [[nodiscard]] std::vector<std::span<std::uint8_t>> writtenBy(int member) const;

 private:
  using Clock = std::chrono::steady_clock;
  struct Pause;
  Task<> deal(Pieces pieces, std::function<void(Range)> work, std::vector<SharedRows> shared);

  int rank_, size_;
  std::coroutine_handle<> paused_;
  Clock::time_point resumed_ = Clock::now();
  float progress_ = 0, goal_ = 0;
  int loopsToGoal_ = 0;
  Pieces pieces_{};
  std::vector<SharedRows> shared_;
};

/// Runs `job(team)` to its end on a team of one.
template <class Job>
auto runAlone(Job job) {
  Team team;
  auto task = job(team);
  task.start();
  while (!task.done()) team.resume();
  return task.result();
}

}  // namespace unbraid

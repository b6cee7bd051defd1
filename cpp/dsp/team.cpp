#include "dsp/team.h"

#include <utility>

namespace unbraid {

/// How long a job may keep its host from reporting progress or stopping it.
constexpr std::chrono::milliseconds kTimeSlice{40};

struct Team::Pause : std::suspend_always {
  explicit Pause(Team& team) : team(team) {}
  void await_suspend(std::coroutine_handle<> job) const { team.paused_ = job; }
  Team& team;
};

void Team::expect(float fraction, int loops) {
  progress_ = goal_;
  goal_ = std::max(goal_, fraction);
  loopsToGoal_ = loops;
}

Task<> Team::deal(Pieces pieces, std::function<void(Range)> work, std::vector<SharedRows> shared) {
  const float start = progress_;
  const float step = loopsToGoal_ > 0 ? (goal_ - start) / static_cast<float>(loopsToGoal_--) : 0;
  for (int piece = rank_; piece < pieces.pieces(); piece += size_) {
    work(pieces[piece]);
    progress_ = start + step * static_cast<float>(pieces[piece].last) / static_cast<float>(pieces.count);
    if (Clock::now() - resumed_ > kTimeSlice) co_await Pause(*this);
  }
  if (size_ == 1 || shared.empty()) co_return;

  pieces_ = pieces;
  shared_ = std::move(shared);
  co_await Pause(*this);
  shared_.clear();
}

std::vector<std::span<std::uint8_t>> Team::writtenBy(int member) const {
  std::vector<std::span<std::uint8_t>> parts;
  for (int piece = member; piece < pieces_.pieces(); piece += size_) {
    for (const SharedRows& rows : shared_) parts.push_back(rows[pieces_[piece]]);
  }
  return parts;
}

void Team::resume() {
  resumed_ = Clock::now();
  std::exchange(paused_, {}).resume();
}

}  // namespace unbraid

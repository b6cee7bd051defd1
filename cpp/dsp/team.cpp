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

  std::size_t bytes = 0;
  for (int piece = rank_; piece < pieces.pieces(); piece += size_) {
    for (const SharedRows& rows : shared) bytes += rows[pieces[piece]].size();
  }
  outbox_.reserve(bytes);
  for (int piece = rank_; piece < pieces.pieces(); piece += size_) {
    for (const SharedRows& rows : shared) {
      const std::span<std::byte> written = rows[pieces[piece]];
      outbox_.insert(outbox_.end(), written.begin(), written.end());
    }
  }
  pieces_ = pieces;
  shared_ = std::move(shared);
  exchanging_ = true;
  co_await Pause(*this);
  exchanging_ = false;
  outbox_ = std::vector<std::byte>();
}

void Team::receive(int sender, std::span<const std::byte> message) {
  for (int piece = sender; piece < pieces_.pieces(); piece += size_) {
    for (const SharedRows& rows : shared_) {
      const std::span<std::byte> target = rows[pieces_[piece]];
      std::ranges::copy(message.first(target.size()), target.begin());
      message = message.subspan(target.size());
    }
  }
}

void Team::resume() {
  resumed_ = Clock::now();
  std::exchange(paused_, {}).resume();
}

}  // namespace unbraid

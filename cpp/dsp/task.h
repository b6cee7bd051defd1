#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace unbraid {

namespace detail {
template <class T>
struct TaskResult {
  std::optional<T> value;
  void return_value(T result) { value.emplace(std::move(result)); }
  T take() { return std::move(value).value(); }
};

template <>
struct TaskResult<void> {
  void return_void() {}
  void take() {}
};
}  // namespace detail

/// A function that can pause (see `Team`). It starts when awaited, which must be in the expression that calls
/// it. With no shared memory, a worker can only hear from another by returning to its event loop; hence
/// coroutines.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : detail::TaskResult<T> {
    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr error;

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    // Were it to start at once, its code would be compiled twice: up to the first pause, and after one.
    std::suspend_always initial_suspend() { return {}; }
    auto final_suspend() noexcept {
      struct ResumeCaller : std::suspend_always {
        std::coroutine_handle<> await_suspend(Handle self) noexcept { return self.promise().caller; }
      };
      return ResumeCaller{};
    }
    void unhandled_exception() { error = std::current_exception(); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  /// Runs it up to its first pause.
  void start() { handle_.resume(); }
  [[nodiscard]] bool done() const { return handle_.done(); }
  /// Once done: what the function returned or threw.
  T result() {
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return handle_.promise().take();
  }

  [[nodiscard]] bool await_ready() { return start(), done(); }
  void await_suspend(std::coroutine_handle<> caller) { handle_.promise().caller = caller; }
  T await_resume() { return result(); }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace unbraid

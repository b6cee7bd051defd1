#include "bindings/job.h"

#include <emscripten/bind.h>

#include <map>
#include <optional>

#include "bindings/convert.h"
#include "dsp/error.h"

namespace unbraid {
namespace {

std::map<std::string, JobFunction>& jobFunctions() {
  static std::map<std::string, JobFunction> functions;
  return functions;
}

val failure(const char* code, const char* message) {
  val error = val::object();
  error.set("code", val::u8string(code));
  error.set("message", val::u8string(message));
  return error;
}

/// One member's run of a job, stepped by its worker.
class Job {
 public:
  Job(const std::string& name, val request, int rank, int size)
      : rank_(rank), function_(jobFunctions().at(name)), request_(std::move(request)), team_(rank, size) {}

  /// Works until the next pause. Returns `{reply}`, `{error}`, or `{progress, outbox?}`.
  val step() {
    val state = val::object();
    try {
      if (task_) {
        team_.resume();
      } else {
        task_.emplace(function_(std::move(request_), team_)).start();
      }
      if (task_->done()) {
        state.set("reply", task_->result());
      } else {
        state.set("progress", team_.progress());
        if (team_.exchanging()) state.set("outbox", outbox());
      }
    } catch (const Refusal& refusal) {
      state.set("error", failure(refusal.code(), refusal.what()));
    } catch (const std::bad_alloc&) {
      state.set("error", failure("out-of-memory", "There is not enough memory for this job."));
    } catch (const std::exception& error) {
      state.set("error", failure("internal", error.what()));
    }
    return state;
  }

  void receive(int sender, const val& message) {
    std::size_t offset = 0;
    for (const std::span<std::uint8_t> part : team_.writtenBy(sender)) {
      viewOf(part).call<void>("set", message.call<val>("subarray", offset, offset + part.size()));
      offset += part.size();
    }
    if (offset > spareSize_) spare_ = message["buffer"], spareSize_ = spare_["byteLength"].as<std::size_t>();
  }

 private:
  val outbox() {
    const std::vector<std::span<std::uint8_t>> parts = team_.writtenBy(rank_);
    std::size_t size = 0, offset = 0;
    for (const auto& part : parts) size += part.size();
    // Fresh memory costs several times as much to fill, so a message that came goes out again if it is about
    // right.
    const bool reuse = size > 0 && size <= spareSize_ && spareSize_ <= 4 * size;
    const val buffer = reuse ? std::exchange(spare_, {}) : val::global("ArrayBuffer").new_(size + size / 8);
    if (reuse) spareSize_ = 0;
    const val message = val::global("Uint8Array").new_(buffer, 0, size);
    for (const auto& part : parts)
      message.call<void>("set", viewOf(part), std::exchange(offset, offset + part.size()));
    return message;
  }

  int rank_;
  JobFunction function_;
  val request_;
  Team team_;
  std::optional<Task<val>> task_;
  val spare_;
  std::size_t spareSize_ = 0;
};

}  // namespace

void defineJob(const std::string& name, JobFunction function) { jobFunctions()[name] = function; }

EMSCRIPTEN_BINDINGS(job) {
  emscripten::class_<Job>("Job")
      .constructor<const std::string&, val, int, int>()
      .function("step", &Job::step)
      .function("receive", &Job::receive);
}

}  // namespace unbraid

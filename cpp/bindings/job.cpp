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
      : function_(jobFunctions().at(name)), request_(std::move(request)), team_(rank, size) {}

  /// Works until the next pause. Returns `{reply}`, `{error}`, or `{progress, outbox?}`.
  val step() {
    val state = val::object();
    try {
      if (task_) {
        team_.resume();
      } else {
        task_.emplace(function_(std::move(request_), team_));
      }
      if (task_->done()) {
        state.set("reply", task_->result());
      } else {
        state.set("progress", team_.progress());
        if (team_.exchanging()) state.set("outbox", copyOf(unsignedBytes(team_.outbox())));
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

  void receive(int sender, const val& outbox) {
    const std::vector<std::uint8_t> message = bytesFrom(outbox);
    team_.receive(sender, std::as_bytes(std::span(message)));
  }

 private:
  static std::span<const std::uint8_t> unsignedBytes(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  }

  JobFunction function_;
  val request_;
  Team team_;
  std::optional<Task<val>> task_;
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

#include "drivers/status_command.hpp"

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "model/id.hpp"
#include "os/lock.hpp"
#include "os/process.hpp"
#include "util/strings.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

constexpr int format_version = 1;

std::string run(const std::string& command, const std::string& input, os::Milliseconds timeout) {
  const os::Exit exit = os::run({.arguments = os::in_shell(command), .input = input, .timeout = timeout});
  // The client shows nothing of a command that fails.
  if (!exit.failure.empty() || text::trim(exit.output).empty()) return "";
  return exit.output.substr(0, exit.output.find_last_not_of("\r\n") + 1) + "\n";
}

void run_in_background(const Value& request, const worker::Parent& parent) {
  parent.answer({});
  const std::string& path = request["path"].text();
  const auto lock = os::Lock::take(path + ".lock", 100);
  if (!lock) return;
  const std::string output = run(request["command"].text(), request["input"].text(), 30'000);
  save_stored(path, format_version,
              Value::table({{"time", request["time"]}, {"mark", request["mark"]}, {"output", output}}));
}

}  // namespace

const worker::Job status_command_job{.name = "status_command", .run = run_in_background, .goes_on = true};

std::string output_of(const StatusCommand& theirs, const StatusRequest& request, const std::string& input) {
  const std::string path = text::format("{}/{}.line-{}", paths::sessions(),
                                        is_id(request.session_id) ? request.session_id : "unnamed",
                                        text::fingerprint(theirs.command));
  const Value last = load_stored(path, format_version);
  const int64_t now = os::now();
  const int64_t age = now - last["time"].integer();
  // Half a tick early, or an interval of one second would become two.
  const bool due = age < 0 || age >= theirs.every - 500 || last["mark"].integer() != request.mark;
  try {
    if (!due || !os::Lock::take(path + ".lock", 0)) return last["output"].text();
  } catch (const std::runtime_error&) {
    return run(theirs.command, input, 1500);  // There is nowhere to keep the output.
  }

  const Value order = Value::table(
      {{"command", theirs.command}, {"input", input}, {"path", path}, {"time", now}, {"mark", request.mark}});
  worker::run(status_command_job, order, {.deadline = os::Deadline(1000)});
  // After a second the client kills this process, and the worker with it.
  for (const os::Deadline deadline(last.null() ? 700 : 500); !deadline.passed(); os::sleep(2)) {
    const Value latest = load_stored(path, format_version);
    if (latest["time"].integer() == now) return latest["output"].text();
  }
  return last["output"].text();
}

}  // namespace canary

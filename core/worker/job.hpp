// A job is work that runs in a worker process, so that a crash or a hang in it costs its parent nothing.
// It is a name and a JSON request, and it needs no memory from its parent.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "util/value.hpp"

namespace canary::worker {

// For each plugin that has taken a worker down, it says how, such as "did not finish in time".
using Crashes = std::map<std::string, std::string>;

// What a running job knows of its parent.
struct Parent {
  Crashes crashes = {};                           // The job must leave these plugins out.
  std::function<void(const Value&)> answer = {};  // The job calls this once.
  std::function<void(uint64_t)> report_progress = [](uint64_t /*more*/) {};
  std::function<bool()> is_gone = [] { return false; };
};

struct Job {
  std::string_view name;
  void (*run)(const Value& request, const Parent& parent);
  bool goes_on = false;  // It has more to do after its answer, and its parent does not wait for that.
};

// This is all that `canary worker` does: it runs the job that its parent asks for. It throws without a
// parent.
[[noreturn]] void serve(std::span<const Job* const> jobs);

// While this lives, the parent knows which plugin is running. Outside a worker it does nothing.
class RunningPlugin {
 public:
  // A plugin that `minds_time` limits itself, and gets twice as long before it counts as hanging.
  explicit RunningPlugin(std::string_view name, bool minds_time = false);
  ~RunningPlugin();
  RunningPlugin(const RunningPlugin&) = delete;
  RunningPlugin& operator=(const RunningPlugin&) = delete;
};

}  // namespace canary::worker

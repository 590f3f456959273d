// The parent's side: it starts a worker for a job, and watches it.
#pragma once

#include "os/system.hpp"
#include "worker/job.hpp"

namespace canary::worker {

struct Terms {
  os::Deadline deadline;
  os::Milliseconds call_limit = 500;  // One call of a plugin may take this long.
  bool may_fork = false;              // This saves a program start. The caller must have only one thread.
  std::function<void(uint64_t)> on_progress = [](uint64_t /*more*/) {};
};

struct Crash {
  std::string plugin;  // It is "" if no plugin was running.
  std::string how;
};

// It gives the job's answer. If a plugin crashes or hangs, the job runs again without that plugin.
// It throws if time runs out, or if the worker fails outside any plugin.
Value run(const Job& job, const Value& request, const Terms& terms);

// It runs the job only once, for a job that must not be repeated.
std::variant<Value, Crash> run_once(const Job& job, const Value& request, const Terms& terms);

}  // namespace canary::worker

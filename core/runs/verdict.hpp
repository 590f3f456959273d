// This is the one place that decides whether a command ran tests or another check, and how that went.
#pragma once

#include "model/tool_call.hpp"
#include "runs/run.hpp"
#include "runs/runners.hpp"

namespace canary::runs {

// A run can send its output to a file. What a later call shows of that file is then the run's result.
struct LoggedRun {
  std::string line;
  std::string folder;
  std::vector<std::string> logs;

  CANARY_FIELDS(line, folder, logs)
};

// It works each answer out once, and only if it is asked for.
class Verdict {
 public:
  // The result must know its call. `logged` is brought up to date.
  Verdict(const ToolResult& result, const OwnRunners& own, LoggedRun& logged);

  // The first gives the last test run of the line, or else its last other check. The second gives a run that
  // may have had tests, if it failed.
  const std::optional<Run>& run();
  std::optional<Run> failed_run();

  Run on_command(size_t position) const;

 private:
  const ToolResult& result_;
  const OwnRunners& own_;
  std::optional<LoggedRun> log_of_;  // The result shows the log of this earlier run.
  bool may_test_ = false;
  bool is_known_ = false;
  std::optional<Run> run_;
};

}  // namespace canary::runs

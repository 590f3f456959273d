#include "drivers/notify.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "os/streams.hpp"

namespace canary::cli {

int notify(const std::string& sink) {
  const SinkTrials trials = try_sinks(sink);
  bool failed = !trials.problems.empty();
  for (const Problem& problem : trials.problems) print_error(problem.text());
  for (const SinkTrial& trial : trials.sinks) {
    const bool unseen = !trial.terminal.empty() && !os::is_terminal(os::Stream::output);
    if (!unseen) print_raw(trial.terminal);
    const std::string outcome =
        trial.result.empty() ? "FAILED  " + trial.name : "ok      " + trial.name + ": " + trial.result;
    print(outcome + (unseen ? " (not shown, since this is no terminal)" : ""));
    for (const Problem& problem : trial.problems) print_error("        " + problem.text());
    failed = failed || trial.result.empty();
  }
  return failed ? 1 : 0;
}

}  // namespace canary::cli

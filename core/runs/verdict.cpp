#include "runs/verdict.hpp"

#include "os/system.hpp"
#include "runs/judge.hpp"
#include "shell/files.hpp"

namespace canary::runs {
namespace {

constexpr size_t longest_logged_line = 2000;

// It gives the files that the commands of a line have in one of their lists.
std::vector<std::string> files_of(std::string_view line, const std::string& folder,
                                  std::vector<std::string> shell::Command::* list) {
  std::vector<std::string> files;
  for (const auto parsed = shell::parse(line); const shell::Command& command : parsed->commands) {
    for (const std::string& path : command.*list)
      files.push_back(shell::resolve(path, {folder, os::variable("HOME")}));
  }
  return files;
}

bool shows_log(const ToolUse& use, const LoggedRun& logged) {
  const bool is_command = use.action == ToolAction::command;
  if (!is_command && use.action != ToolAction::read) return false;
  const auto may_name = [&](const std::string& log) {
    return text::contains(use.target, shell::base_name(log));
  };
  if (std::ranges::none_of(logged.logs, may_name)) return false;
  const auto read =
      is_command ? files_of(use.as_bash(), use.folder, &shell::Command::read) : std::vector{use.target};
  return read.size() == 1 && std::ranges::count(logged.logs, read.front()) > 0;
}

Ending ending_of(const ToolResult& result) {
  return {result.text, result.error, result.timed_out || (result.use && result.use->background)};
}

}  // namespace

Verdict::Verdict(const ToolResult& result, const OwnRunners& own, LoggedRun& logged)
    : result_(result), own_(own) {
  is_known_ = !result.use || result.refused;
  if (is_known_) return;
  const ToolUse& use = *result.use;
  may_test_ = use.action == ToolAction::command && may_run_tests(use.as_bash(), own);
  if (shows_log(use, logged) && !(may_test_ && run())) {
    log_of_ = logged;
    is_known_ = false;
    may_test_ = true;
  } else if (may_test_) {
    logged = {};
    if (use.as_bash().size() > longest_logged_line) return;
    if (shell::may_redirect_to_file(use.as_bash()) || text::contains(use.as_bash(), "tee "))
      logged.logs = files_of(use.as_bash(), use.folder, &shell::Command::written);
    if (!result.log.empty()) logged.logs.push_back(result.log);
    if (!logged.logs.empty()) logged = {use.as_bash(), use.folder, logged.logs};
  }
}

const std::optional<Run>& Verdict::run() {
  if (std::exchange(is_known_, true) || !result_.use) return run_;
  const ToolUse& use = *result_.use;
  if (!may_test_ && (use.action != ToolAction::command || !may_run_check(use.as_bash()))) return run_;
  const auto line = shell::parse(log_of_ ? log_of_->line : use.as_bash());
  std::optional<Start> chosen;
  std::vector<Start> tests;
  for (size_t position = 0; position < line->commands.size(); ++position) {
    const auto start = start_at(*line, position, own_);
    if (!start) continue;
    const auto rank = [](const Start& one) { return std::pair(!one.is_idle, one.tests != Tests::no); };
    if (!chosen || rank(*start) >= rank(*chosen)) chosen = start;
    if (rank(*start) == std::pair(true, true)) tests.push_back(*start);
  }
  if (!chosen) return run_;
  const Ending ending = log_of_ ? Ending{result_.text, std::nullopt} : ending_of(result_);
  run_ = judge(*line, *chosen, tests.size() <= 1, ending, own_);
  if (auto failure =
          run_->outcome == Outcome::failed ? std::nullopt : earlier_failure(*line, tests, ending, own_))
    run_ = std::move(*failure);
  run_->folder = shell::resolve(line->commands[chosen->position].folder,
                                {log_of_ ? log_of_->folder : use.folder, os::variable("HOME")});
  // A log that is still growing says nothing yet.
  if (log_of_ && run_->outcome == Outcome::unknown) run_.reset();
  return run_;
}

std::optional<Run> Verdict::failed_run() {
  if (!may_test_ || !result_.use) return std::nullopt;
  const bool may_fail = result_.error || text::contains_one_of(result_.use->target, "$?|PIPESTATUS") ||
                        may_show_failure(end_of(result_.text), own_);
  if (!may_fail) return std::nullopt;
  const std::optional<Run>& judged = run();
  return judged && judged->outcome == Outcome::failed ? judged : std::nullopt;
}

Run Verdict::on_command(size_t position) const {
  if (!result_.use || result_.refused) return {};
  const auto line = shell::parse(result_.use->as_bash());
  if (position >= line->commands.size()) throw std::runtime_error("the line has no command at that position");
  const Start plain{.position = position, .is_idle = is_idle(line->commands[position])};
  const Run run =
      judge(*line, start_at(*line, position, own_).value_or(plain), true, ending_of(result_), own_);
  // The same program may have had other tests earlier in the line.
  std::vector<Start> tests;
  for (size_t i = 0; run.may_test && run.outcome != Outcome::failed && i <= position; ++i) {
    const auto start = line->commands[i].program == line->commands[position].program
                           ? start_at(*line, i, own_)
                           : std::nullopt;
    if (start && start->tests == Tests::yes) tests.push_back(*start);
  }
  return earlier_failure(*line, tests, ending_of(result_), own_).value_or(run);
}

}  // namespace canary::runs

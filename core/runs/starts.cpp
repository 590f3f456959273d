#include "runs/starts.hpp"

#include "shell/programs.hpp"
#include "util/pattern.hpp"

namespace canary::runs {
namespace {

using shell::Command;
using shell::role;
using text::is_among;

constexpr std::string_view idle_options =
    "--help --version --collect-only --co --list --listTests -list --no-run --dry-run --show-only "
    "-DskipTests";
// A command that does not show its runner may pass these on to it.
constexpr std::string_view usual_filters =
    "-k -t -g -run --grep --filter --testNamePattern --test-name-pattern";
constexpr std::string_view excluding_options = "--deselect --ignore --exclude --skip -skip --grep-invert";

bool fits(std::string_view id, std::string_view word) {
  return matches(pattern(id), word);
}

bool is_one_of(const Command& command, std::string_view patterns) {
  return text::contains(patterns, command.sorted.program) &&
         std::ranges::any_of(text::split(patterns, ","),
                             [&](std::string_view one) { return shell::fits(command, text::trim(one)); });
}

// It gives the script or the subcommand, as "test" in `npm run test`.
std::string_view task_of(const Command& command) {
  for (const shell::Operand& operand : command.sorted.operands) {
    if (!operand.attached && operand.word.text != "run") return operand.word.text;
  }
  return "";
}

bool has_word(const Command& command, std::string_view id) {
  return std::ranges::any_of(command.arguments, [&](const std::string& word) { return fits(id, word); });
}

// Examples are `./run-tests.sh`, `npm run test:unit`, `make ci` and `docker exec app pytest`.
bool looks_like_tests(const Command& command) {
  if (is_among(command.program, role("builder")) || fits("test_script", command.program)) return true;
  const bool runs_tasks =
      is_among(command.program, role("task_runner")) || command.program.starts_with("python");
  return has_word(command, "test_word") || (runs_tasks && has_word(command, "test_script"));
}

std::optional<Start> known_start(const Command& command, size_t position, const OwnRunners& own) {
  for (const Value::Member& table : own) {
    for (const auto& [_, one] : table.value["commands"]) {
      if (!shell::fits(command, one.text())) continue;
      return Start{position, Tests::yes,
                   table.value["failed"].is("") ? std::nullopt : std::optional(own_runner(table))};
    }
  }
  if (command.wrapper || command.program == "command" || is_among(command.program, role("handles_files")))
    return std::nullopt;
  if (is_among(command.program, role("checker"))) return Start{position};
  for (const Runner& runner : known_runners()) {
    if (is_one_of(command, runner.commands))
      return Start{position, Tests::yes, runner.failed.empty() ? std::nullopt : std::optional(runner)};
  }
  const std::string_view task = task_of(command);
  if (is_among(task, "install add") || command.sorted.command == "npm ci") return std::nullopt;
  if (task == "test") return Start{position, Tests::yes};
  if (looks_like_tests(command)) return Start{position, Tests::maybe};
  const bool checks = fits("check_word", command.program) || fits("check_word", task);
  return checks ? std::optional(Start{position}) : std::nullopt;
}

}  // namespace

bool is_idle(const Command& command) {
  return command.sorted.option("--dry-run") != nullptr ||
         std::ranges::any_of(command.arguments,
                             [](const std::string& word) { return is_among(word, idle_options); });
}

std::optional<Start> start_at(const shell::Line& line, size_t position, const OwnRunners& own) {
  const Command& command = line.commands.at(position);
  auto start = command.program.empty() ? std::nullopt : known_start(command, position, own);
  if (start) start->is_idle = is_idle(command);
  return start;
}

std::vector<std::string> scope_of(const Command& command, const Start& start) {
  const std::string_view filters = start.runner ? start.runner->filters : usual_filters;
  const std::vector<std::string>& words = command.arguments;
  std::vector<std::string> scope;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string name = words[i].substr(0, words[i].find('='));
    const bool excludes = is_among(name, excluding_options);
    if (excludes || is_among(name, filters)) {
      const bool is_attached = name.size() < words[i].size() || i + 1 == words.size();
      const std::string value = is_attached ? words[i].substr(words[i].find('=') + 1) : words[++i];
      scope.push_back(excludes ? "not " + value : value);
    } else if (start.runner && is_among(name, start.runner->parts)) {
      scope.push_back(name);
    } else if (!name.starts_with('-')) {
      // After an option, a word may be its value. Only a runner's own operand is sure to choose tests.
      const bool is_operand =
          start.runner && (i == 0 || !words[i - 1].starts_with('-') || words[i - 1] == "--");
      if (!fits("whole_suite", words[i]) && (is_operand || fits("part_of_suite", words[i])))
        scope.push_back(words[i]);
    }
  }
  return scope;
}

}  // namespace canary::runs

#include "runs/runners.hpp"

#include <canary/sdk/tables.hpp>

#include "shell/programs.hpp"
#include "shell/shell.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::runs {
namespace {

using tables::Pattern;

struct Hint {
  std::string_view id;
  std::string_view texts;
};

#include <tables/runners.inc>

consteval std::string_view hints(std::string_view id) {
  return std::ranges::find(hint_table, id, &Hint::id)->texts;
}

// It errs towards no. An example is `cd src && git diff a_test.go | head`.
bool only_looks_around(std::string_view line) {
  if (text::contains(line, "$(") || text::contains(line, "-exec")) return false;
  return std::ranges::all_of(text::split(line, ";&|\n"), [](std::string_view command) {
    const std::string_view program = text::trim(command).substr(0, text::trim(command).find(' '));
    // The 1 is what is left of `2>&1`.
    return program.empty() || program == "1" || text::is_among(program, shell::role("handles_files"));
  });
}

}  // namespace

std::span<const Runner> known_runners() {
  return runner_table;
}

Runner own_runner(const Value::Member& table) {
  return {table.key, "", table.value["failed"].text(), table.value["passed"].text()};
}

const std::string& pattern(std::string_view id) {
  static const tables::Patterns patterns(pattern_table);
  return patterns[id];
}

bool may_run_tests(std::string_view line, const OwnRunners& own) {
  for (const auto& [_, runner] : own) {
    for (const auto& [unused, command] : runner["commands"]) {
      if (!shell::find_commands(line, command.text()).empty()) return true;
    }
  }
  return (text::contains_one_of(line, hints("test")) || shell::mentions(line, hints("rare_runner"))) &&
         !only_looks_around(line);
}

bool may_run_check(std::string_view line) {
  return (text::contains_one_of(line, hints("check")) || shell::mentions(line, shell::role("checker"))) &&
         !only_looks_around(line);
}

// Nothing is known about the wording of a runner that the user has added.
bool may_show_failure(std::string_view output, const OwnRunners& own) {
  return own.size() > 0 ||
         (text::contains_one_of(output, hints("failure")) && matches(pattern("counts_failure"), output));
}

}  // namespace canary::runs

#include "shell/shell.hpp"

#include <list>
#include <set>

#include "shell/files.hpp"
#include "shell/hosts.hpp"
#include "shell/pattern.hpp"
#include "shell/programs.hpp"
#include "shell/tracer.hpp"
#include "util/fields.hpp"
#include "util/pathname.hpp"

namespace canary::shell {
namespace {

constexpr size_t most_lines = 8;
constexpr size_t most_patterns = 1024;

std::list<std::pair<std::string, std::shared_ptr<const Line>>> latest;

const Pattern& pattern_of(std::string_view text) {
  static std::map<std::string, Pattern, std::less<>> patterns;
  if (const auto found = patterns.find(text); found != patterns.end()) return found->second;
  if (patterns.size() >= most_patterns) patterns.clear();
  return patterns.emplace(text, Pattern(text)).first->second;
}

Value resolved(const std::vector<std::string>& paths, const Start& start) {
  Value all = Value::list();
  for (const std::string& path : paths) all.push(resolve(path, start));
  return all;
}

std::vector<std::string> changed_by(const Line& line, const Start& start) {
  std::vector<std::string> changed;
  std::set<std::string> seen;
  for (const Command& command : line.commands) {
    for (const auto* paths : {&command.written, &command.removed}) {
      for (const std::string& path : *paths) {
        const auto [usual, is_new] = seen.insert(resolve(path, start));
        if (is_new) changed.push_back(*usual);
      }
    }
  }
  return changed;
}

}  // namespace

std::shared_ptr<const Line> parse(std::string_view line) {
  for (const auto& [text, parsed] : latest) {
    if (text == line) return parsed;
  }
  Tracer tracer;
  tracer.run_script(line, {});
  if (!tracer.may_exit_quietly) tracer.line.passed_at_end = tracer.scope.passed;
  if (latest.size() >= most_lines) latest.pop_back();
  return latest.emplace_front(line, std::make_shared<const Line>(std::move(tracer.line))).second;
}

std::string resolve(std::string_view path, const Start& start) {
  std::string whole(path);
  if (path.starts_with("~+")) {
    whole.replace(0, 2, start.folder.empty() ? "." : start.folder);
  } else if (path.starts_with('~') && !start.home.empty()) {
    whole.replace(0, 1, start.home);
  }
  whole = pathname::without_dots(whole);
  if (!pathname::is_top(whole) && whole.ends_with('/')) whole.pop_back();
  return whole;
}

Value describe(const Line& line, size_t position, const Start& start) {
  const Command& command = line.commands.at(position);
  Value options = Value::list();
  Value values = Value::table();
  for (const Option& option : command.sorted.options) {
    options.push(option.name);
    if (!option.value.text.empty()) values.field(option.name).push(option.value.text);
  }
  Value operands = Value::list();
  for (const Operand& operand : command.sorted.operands) {
    if (!operand.attached) operands.push(operand.word.text);
  }
  return Value::table({{"position", position},
                       {"program", command.program},
                       {"arguments", to_value(command.arguments)},
                       {"options", options},
                       {"values", values},
                       {"operands", operands},
                       {"variables", to_value(command.variables)},
                       {"source", command.source},
                       {"input", command.input},
                       {"folder", resolve(command.folder, start)},
                       {"wrapper", command.wrapper},
                       {"launcher", command.launcher},
                       {"piped", command.flow.piped},
                       {"background", command.flow.background},
                       {"status_hidden", command.flow.status_hidden()},
                       {"after_passing", to_value(command.after_passing)},
                       {"rewrites_tree", rewrites_tree(command)},
                       {"read", resolved(command.read, start)},
                       {"written", resolved(command.written, start)},
                       {"removed", resolved(command.removed, start)}});
}

Value describe(const Line& line, const Start& start) {
  Value described = Value::table(
      {{"changed", to_value(changed_by(line, start))}, {"guessed", line.guessed || line.too_large}});
  Value& commands = described.add("commands", Value::list());
  for (size_t i = 0; i < line.commands.size(); ++i) commands.push(describe(line, i, start));
  return described;
}

std::vector<size_t> find_commands(std::string_view line, std::string_view pattern) {
  const Pattern& wanted = pattern_of(pattern);
  if (!wanted.may_fit(line)) return {};
  const auto parsed = parse(line);
  std::vector<size_t> positions;
  for (size_t i = 0; i < parsed->commands.size(); ++i) {
    if (wanted.fits(parsed->commands[i])) positions.push_back(i);
  }
  return positions;
}

bool fits(const Command& command, std::string_view pattern) {
  return pattern_of(pattern).fits(command);
}

std::vector<std::string> changed_paths(std::string_view line, const Start& start) {
  return may_change_files(line) ? changed_by(*parse(line), start) : std::vector<std::string>();
}

bool rewrites_tree(const Command& command) {
  if (command.program.empty() || !text::contains(role("rewrites_tree"), command.program)) return false;
  const auto only_looks = [](const std::string& word) {
    return is_among(word, "--check --diff --stat --cached --dry-run --abort");
  };
  return std::ranges::none_of(command.arguments, only_looks) &&
         std::ranges::any_of(text::split(role("rewrites_tree"), ","),
                             [&](std::string_view one) { return fits(command, text::trim(one)); });
}

void use_own_wrappers(const std::vector<std::string>& commands) {
  if (replace_own_wrappers(commands)) latest.clear();
}

bool uses_network(std::string_view line) {
  if (is_among(line.substr(0, line.find(' ')), role("network"))) return true;
  return may_use_network(line) && std::ranges::any_of(parse(line)->commands, talks_to_network);
}

bool is_too_large(std::string_view line) {
  // No shorter line can be nested deeply enough.
  constexpr size_t shortest = 100;
  return line.size() > shortest && parse(line)->too_large;
}

std::string outline(std::string_view line) {
  constexpr size_t most_shown = 4;
  // What follows a gap may be the rest of a value.
  const auto parsed = parse(line.substr(0, line.find(" […] ")));
  std::vector<std::string> shown;
  for (const Command& command : parsed->commands) {
    if (shown.size() == most_shown || (parsed->guessed && !shown.empty())) break;
    if (command.wrapper || command.program.empty() || !looks_like_name(command.program)) continue;
    const std::vector<Operand>& operands = command.sorted.operands;
    const bool has_subcommand = is_among(command.program, role("with_subcommands")) && !operands.empty() &&
                                !operands.front().may_be_value && looks_like_name(operands.front().word.text);
    const bool has_more = command.arguments.size() > (has_subcommand ? 1 : 0) || !command.variables.empty();
    shown.push_back((has_subcommand ? command.sorted.command : command.program) + (has_more ? " …" : ""));
  }
  return shown.empty() ? "…" : text::join(shown, "; ");
}

}  // namespace canary::shell

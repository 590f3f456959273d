#include "drivers/rules.hpp"

#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/rules/coverage.hpp"
#include "config/toml_writing.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "shell/powershell.hpp"
#include "shell/shell.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

std::string on_one_line(std::string_view lines) {
  return text::replace(text::printable(text::trim(lines)), "\n", " ");
}

std::string place_of(const ListedRule& rule) {
  return on_one_line(text::format("{}:{}", rule.file, rule.line));
}

void print_as_toml(const std::vector<ListedRule>& rules) {
  std::set<std::string> names;
  for (const ListedRule& rule : rules) {
    std::string table = names.empty() ? "" : "\n";
    // Two detectors may use the same name, but a file may have each table only once.
    std::string name = rule.name;
    for (int copy = 2; !names.insert(name).second; ++copy) name = text::format("{}_{}", rule.name, copy);
    table += text::format("# From {}\n[detectors.rules.{}]\nsays = {}\n", place_of(rule), toml_key(name),
                          toml_value(rule.says));
    for (const auto& [key, value] : rule.keys) table += text::format("{} = {}\n", key, toml_value(value));
    if (const auto& from = rule.from) table += "from = " + toml_value(*from) + "\n";
    print_raw(text::format("{}action = {}\n", table, toml_value(rule.action)));
  }
}

void print_for_a_person(const std::vector<ListedRule>& rules) {
  for (const ListedRule& rule : rules) {
    if (&rule != &rules.front()) print("");
    print(text::format("{}: {} ({})\n  {}", place_of(rule), rule.name, rule.action, on_one_line(rule.says)));
    for (const auto& [key, value] : rule.keys) print(text::format("  {} = {}", key, toml_value(value)));
    if (const auto& from = rule.from) print("  from = " + toml_value(*from));
    if (rule.keys.size() == 0) print("  It has nothing for canary to check.");
  }
}

// A rule that is left out must not go missing in silence.
RulesAnswer ask_and_tell_problems(const RulesRequest& request) {
  RulesAnswer answer = ask_about_rules(request);
  for (const Problem& problem : answer.problems) print_error(problem.text());
  return answer;
}

void print_what_is_seen(const std::string& command) {
  const auto line = shell::parse(command);
  for (const shell::Command& one : line->commands) {
    std::string words = text::shell_quote(one.program);
    for (const std::string& argument : one.arguments) words += " " + text::shell_quote(argument);
    if (!one.program.empty()) print("It runs: " + text::clip(on_one_line(words), 200));
  }
  for (const std::string& path : shell::changed_paths(command, {os::real_path("."), os::variable("HOME")}))
    print("It changes: " + on_one_line(path));
  if (line->guessed) print("canary could not parse all of it, and has split that part into words.");
}

void print_reaction(const Reaction& reaction) {
  const std::string who = reaction.rule
                              ? text::format("Rule {} ({})", reaction.rule->name, place_of(*reaction.rule))
                              : "The detector " + reaction.detector;
  const char* does = reaction.action == Action::deny  ? "refuse it"
                     : reaction.action == Action::ask ? "ask you first"
                                                      : "warn you, and let it run";
  print(text::format("\n{} would {}:\n  {}", who, does, text::replace(reaction.message, "\n", "\n  ")));
}

}  // namespace

int list_rules(const std::vector<std::string>& files, const std::string& format) {
  RulesRequest request;
  for (const std::string& file : files) {
    if (file.ends_with(".toml")) {
      throw std::runtime_error(text::format(
          "{0} is not Markdown. To list the rules of a config, run `CANARY_CONFIG={0} canary rules`", file));
    }
    request.files.push_back({file});
  }
  const RulesAnswer answer = ask_and_tell_problems(request);
  const std::vector<ListedRule>& rules = answer.rules;
  if (format == "json") {
    for (const ListedRule& rule : rules) print_raw(to_json(to_value(rule)) + "\n");
  } else if (format == "toml") {
    print_as_toml(rules);
  } else if (rules.empty()) {
    print(files.empty() ? "No rule is in force here." : "canary finds no rule there that it can check.");
  } else {
    print_for_a_person(rules);
  }
  if (!format.empty()) return 0;
  for (const std::string& line : outdated_rules(answer)) print("\n" + line);
  if (const std::string unchecked = unchecked_lines(answer); !unchecked.empty()) print("\n" + unchecked);
  return 0;
}

int try_rules(const std::vector<std::string>& words, bool is_powershell) {
  // One word is a whole line. Several have been split by the user's shell, which took their quotes off.
  std::string command;
  for (const std::string& word : words)
    command += (command.empty() ? "" : " ") + (words.size() == 1 ? word : text::shell_quote(word));
  if (text::trim(command).empty()) {
    print_error("canary: give a command to try, as in `canary rules try 'git push --force'`");
    return 2;
  }

  const std::string bash = is_powershell ? shell::powershell_as_bash(command) : command;
  const RulesAnswer answer = ask_and_tell_problems({.command = command, .bash = bash});
  print_what_is_seen(bash);
  for (const Reaction& reaction : answer.reactions) print_reaction(reaction);
  if (answer.reactions.empty())
    print(text::format("\nNo rule stands in its way. Rules in force here: {}.", answer.rules.size()));
  return 0;
}

}  // namespace canary::cli

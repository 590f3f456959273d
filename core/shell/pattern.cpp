#include "shell/pattern.hpp"

#include <canary/sdk/glob.hpp>
#include <canary/sdk/text.hpp>
#include <stdexcept>

#include "shell/fallback.hpp"
#include "shell/programs.hpp"
#include "util/pattern.hpp"

namespace canary::shell {
namespace {

// "./src/" and "src" are the same operand.
std::string_view plain_path(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  while (path.starts_with("./")) path.remove_prefix(2);
  return path;
}

bool looks_like_subcommand(const Operand& operand) {
  const auto is_plain = [](char c) { return text::is_word(c) || c == '-' || c == ':'; };
  return !operand.may_be_value && !operand.word.text.empty() &&
         std::ranges::all_of(operand.word.text, is_plain);
}

bool has_variable(const Command& command, const Word& wanted) {
  // In a pattern, `NAME=` stands for any value.
  const auto fits = [&](const std::string& given) {
    return wanted.text.ends_with('=') ? given.starts_with(wanted.text) : given == wanted.text;
  };
  return std::ranges::any_of(command.variables, fits) ||
         (is_among(command.program, "export declare") && std::ranges::any_of(command.arguments, fits));
}

bool has_option(const Arguments& given, const Option& wanted) {
  return std::ranges::any_of(given.options, [&](const Option& option) {
    return option.name == wanted.name &&
           (wanted.value.text.empty() || option.value.text == wanted.value.text);
  });
}

// It lists a subcommand with its other spellings.
std::string spellings_of(const std::string& program, const std::string& subcommand) {
  std::string all = subcommand;
  for (const std::string_view pair : text::split(program_named(program).spellings)) {
    if (pair.ends_with("=" + subcommand)) all.append(" ").append(pair.substr(0, pair.find('=')));
  }
  return all;
}

// It gives the operands that run the same script, with or without the word "run".
std::vector<Operand> other_way_to_run(const Arguments& given) {
  const Program& row = program_named(given.program);
  std::vector<Operand> operands = given.operands;
  const bool says_run = operands.size() > 1 && operands.front().word.text == "run";
  if (operands.empty() || row.scripts.empty()) return {};
  const std::string& script = operands[says_run ? 1 : 0].word.text;
  if (row.scripts == "*" ? is_among(script, row.own_commands) : !is_among(script, row.scripts)) return {};
  says_run ? operands.erase(operands.begin()) : operands.insert(operands.begin(), {{"run"}, 1});
  return operands;
}

// git then only says what it would do, or how to use it.
bool does_nothing(const Arguments& given, const Arguments& wanted) {
  const auto is_added = [&](std::string_view name) {
    return given.option(name) != nullptr && wanted.option(name) == nullptr;
  };
  return given.program == "git" && wanted.operands.size() + wanted.options.size() > 0 &&
         (is_added("--dry-run") || is_added("--help"));
}

std::optional<Simple> only_command(std::string_view text) {
  std::vector<Simple> commands;
  split_script(text, [&](const Simple& simple, Joint /*separator*/) {
    commands.push_back(simple);
    return true;
  });
  if (commands.size() != 1 || !commands.front().outputs.empty()) return std::nullopt;
  return commands.front();
}

}  // namespace

std::string problem_with_pattern(std::string_view text) {
  if (text::contains(text, "\u00A0"))
    return "has a no-break space, as text from a web page may; put a plain space there";
  if (text::contains_any(text, {"\u2013", "\u2014", "\u201C", "\u2018", "`"}))
    return "has a long dash, a curly quote or a backtick; write the command as you would type it";
  const auto command = only_command(text);
  if (!command || text.starts_with("$ ") || text::contains_any(text, {" and ", " or "}))
    return "must be one command with its subcommands and options, such as \"git push --force\"";
  if (command->words.empty()) return "";
  const Arguments words = sort_arguments(command->words);
  const auto ends_in_comma = [](const Word& word) { return word.text.ends_with(','); };
  if (std::ranges::any_of(command->words, ends_in_comma) ||
      text::contains(words.command + words.program, ","))
    return "must be one command; give each its own quotes, as in [\"git push\", \"npm\"]";
  // A wildcard can stand in a file's or a branch's name. Alone, it is the shell's own, as in `rm -rf *`.
  const bool takes_files =
      !is_among(words.program, role("with_subcommands")) ||
      is_among(words.command.substr(words.command.find(' ') + 1), "add restore checkout rm");
  const bool has_subcommand = is_among(words.program, role("with_subcommands")) && !words.operands.empty();
  const bool has_wildcard =
      !looks_like_name(words.program) ||
      (has_subcommand && !looks_like_name(words.operands.front().word.text)) ||
      !first_match(R"(:\*$| -\S*\*|\.\*|\\[sb]|[^ ]\$$| (?:\.\.\.|…)$| \[\w+\]$)", text).null() ||
      (text.ends_with(" *") && !takes_files);
  return has_wildcard
             ? "cannot have a wildcard there; it already fits any further arguments, and `forbid` takes a "
               "regular expression"
             : "";
}

Pattern::Pattern(std::string_view text) {
  const auto command = only_command(text);
  if (!command) {
    throw std::runtime_error(
        "\"" + text::printable(text::clip(text, 80)) +
        "\" is not one command. Write a program and then its subcommands and options, as in "
        "\"git push --force\"");
  }
  wanted_ = sort_arguments(command->words);
  variables_ = command->assignments;

  // A program alone stands for all that it does, and not for the subcommand that it implies.
  if (command->words.size() == 1) wanted_.operands.clear();
  other_way_ = other_way_to_run(wanted_);
  const Program& row = program_named(wanted_.program);
  if (!wanted_.program.empty()) needed_names_.push_back(wanted_.program + " " + std::string(row.aliases));
  const std::vector<Operand>& shortest =
      !other_way_.empty() && other_way_.size() < wanted_.operands.size() ? other_way_ : wanted_.operands;
  if (!shortest.empty() && looks_like_subcommand(shortest.front()) &&
      shortest.front().word.text != row.implied)
    needed_names_.push_back(spellings_of(wanted_.program, shortest.front().word.text));
  for (const Word& variable : variables_)
    needed_names_.push_back(variable.text.substr(0, variable.text.find('=')));
}

bool Pattern::may_fit(std::string_view line) const {
  return std::ranges::all_of(needed_names_, [&](const std::string& names) { return mentions(line, names); });
}

bool Pattern::fits(const Command& command) const {
  if (!std::ranges::all_of(variables_, [&](const Word& wanted) { return has_variable(command, wanted); }))
    return false;
  if (wanted_.program.empty()) return !variables_.empty();
  const Arguments& given = command.sorted;
  if (given.program != wanted_.program || does_nothing(given, wanted_)) return false;
  return (has_operands(given, wanted_.operands) ||
          (!other_way_.empty() && has_operands(given, other_way_))) &&
         std::ranges::all_of(wanted_.options,
                             [&](const Option& wanted) { return has_option(given, wanted); });
}

// The subcommand must come first, so that `git stash push` is not `git push`.
// The rest may stand anywhere after it.
bool Pattern::has_operands(const Arguments& given, std::span<const Operand> all_wanted) const {
  const bool is_nested = !all_wanted.empty() && (is_among(wanted_.program, role("nested")) ||
                                                 is_among(all_wanted.front().word.text, role("nested")));
  auto rest = given.operands.begin();
  for (const Operand& wanted : all_wanted) {
    const auto found = std::find_if(rest, given.operands.end(), [&](const Operand& operand) {
      const std::string_view glob = plain_path(wanted.word.text);
      const std::string_view word = plain_path(operand.word.text);
      return word == glob || (glob != "*" && text::contains(glob, "*") && text::fits_glob(glob, word));
    });
    if (found == given.operands.end()) return false;
    if (&wanted - all_wanted.data() > (is_nested ? 1 : 0) || !looks_like_subcommand(wanted)) continue;
    if (is_among(wanted_.program, role("without_subcommands"))) continue;
    if (found->attached ||
        !std::all_of(rest, found, [](const Operand& operand) { return operand.may_be_value; })) {
      return false;
    }
    rest = found + 1;
  }
  return true;
}

}  // namespace canary::shell

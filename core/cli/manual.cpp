#include "cli/manual.hpp"

#include "cli/console.hpp"
#include "config/built_in.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// "a b c" for an option of the type "TEXT:{a,b,c}".
std::string choices_of(const CLI::Option* option) {
  const std::string type = option->get_type_name();
  const size_t open = type.find('{');
  return open == std::string::npos
             ? ""
             : text::replace(type.substr(open + 1, type.find('}') - open - 1), ",", " ");
}

bool takes_value(const CLI::Option* option) {
  return !option->get_positional() && option->get_items_expected_min() > 0;
}

// All that can follow a command, but for free text and the values of options.
std::string words_of(const CLI::App* command) {
  std::string words;
  for (const CLI::Option* option : command->get_options()) {
    for (const auto& name : option->get_lnames()) words += " --" + name;
    if (option->get_positional() && !choices_of(option).empty()) words += " " + choices_of(option);
  }
  return std::string(text::trim(words));
}

std::string roff(const std::string& line) {
  return "\\&" + text::replace(text::replace(line, "\\", "\\e"), "-", "\\-") + "\n";
}

std::string man_entry(const CLI::App* command) {
  std::string out =
      text::format(".SS canary {}\n{}", command->get_name(), roff(command->get_description() + "."));
  for (const CLI::Option* option : command->get_options()) {
    if (option == command->get_help_ptr()) continue;
    std::string names = option->get_positional() ? option->get_name(true) : "";
    for (const auto& name : option->get_lnames())
      names += text::format("{}{}", names.empty() ? "--" : ", --", name);
    const std::string choices = text::replace(choices_of(option), " ", " | ");
    if (takes_value(option) && choices.empty()) names += " VALUE";
    out += text::format(".TP\n{}{}", roff(choices.empty() ? names : text::format("{}: {}", names, choices)),
                        roff(option->get_description()));
  }
  return out;
}

// bash and zsh get branches of a `case` on the command and the word before the cursor.
std::string case_entry(const CLI::App* command) {
  std::string out;
  for (const CLI::Option* option : command->get_options()) {
    if (!takes_value(option)) continue;
    out += text::format("    '{} {}') choices='{}' ;;\n", command->get_name(), option->get_name(),
                        choices_of(option));
  }
  return text::format("{}    '{} '*) choices='{}' ;;\n", out, command->get_name(), words_of(command));
}

std::string fish_entry(const CLI::App* command) {
  const std::string within = text::format("complete -c canary -n '__canary_in {}'", command->get_name());
  std::string out = text::format("complete -c canary -f -n __fish_use_subcommand -a {} -d {}\n",
                                 command->get_name(), text::shell_quote(command->get_description()));
  for (const CLI::Option* option : command->get_options()) {
    std::string rule;
    for (const auto& name : option->get_lnames()) rule += " -l " + name;
    if (takes_value(option)) rule += " -r";
    if (!choices_of(option).empty()) rule += text::format(" -f -a '{}'", choices_of(option));
    if (!rule.empty()) out += text::format("{}{}\n", within, rule);
  }
  return out;
}

}  // namespace

int print_manual(const CLI::App& app, const std::string& format) {
  std::string names;
  std::string entries;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += text::format("{}{}", names.empty() ? "" : " ", command->get_name());
    entries += format == "man"    ? man_entry(command)
               : format == "fish" ? fish_entry(command)
                                  : case_entry(command);
  }
  entries.pop_back();
  const Value fields = Value::table({{"names", names}, {"entries", entries}, {"version", CANARY_VERSION}});
  print_raw(text::expand(built_in(text::format("config/templates/manual/{}.in", format)), fields));
  return 0;
}

}  // namespace canary::cli

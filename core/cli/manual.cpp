#include "cli/manual.hpp"

#include "cli/console.hpp"
#include "config/built_in.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

using text::join;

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
  std::string out = join(".SS canary ", command->get_name(), "\n", roff(command->get_description() + "."));
  for (const CLI::Option* option : command->get_options()) {
    if (option == command->get_help_ptr()) continue;
    std::string names = option->get_positional() ? option->get_name(true) : "";
    for (const auto& name : option->get_lnames()) names += join(names.empty() ? "--" : ", --", name);
    const std::string choices = text::replace(choices_of(option), " ", " | ");
    if (takes_value(option) && choices.empty()) names += " VALUE";
    out += join(".TP\n", roff(choices.empty() ? names : join(names, ": ", choices)),
                roff(option->get_description()));
  }
  return out;
}

// For bash and zsh: branches of a `case` on the command and the word before the cursor.
std::string case_entry(const CLI::App* command) {
  std::string out;
  for (const CLI::Option* option : command->get_options()) {
    if (!takes_value(option)) continue;
    out += join("    '", command->get_name(), " ", option->get_name(), "') choices='", choices_of(option),
                "' ;;\n");
  }
  return join(out, "    '", command->get_name(), " '*) choices='", words_of(command), "' ;;\n");
}

std::string fish_entry(const CLI::App* command) {
  const std::string within = join("complete -c canary -n '__canary_in ", command->get_name(), "'");
  std::string out = join("complete -c canary -f -n __fish_use_subcommand -a ", command->get_name(), " -d ",
                         text::shell_quote(command->get_description()), "\n");
  for (const CLI::Option* option : command->get_options()) {
    std::string rule;
    for (const auto& name : option->get_lnames()) rule += " -l " + name;
    if (takes_value(option)) rule += " -r";
    if (!choices_of(option).empty()) rule += join(" -f -a '", choices_of(option), "'");
    if (!rule.empty()) out += join(within, rule, "\n");
  }
  return out;
}

}  // namespace

int print_manual(const CLI::App& app, const std::string& format) {
  std::string names;
  std::string entries;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += join(names.empty() ? "" : " ", command->get_name());
    entries += format == "man"    ? man_entry(command)
               : format == "fish" ? fish_entry(command)
                                  : case_entry(command);
  }
  entries.pop_back();
  const Value fields = Value::table({{"names", names}, {"entries", entries}, {"version", CANARY_VERSION}});
  print_raw(text::expand(built_in(join("config/templates/manual/", format, ".in")), fields));
  return 0;
}

}  // namespace canary::cli

// Any text can be read as a command line, and the answers about it agree with each other.
#include "shell/shell.hpp"

#include "clients/codex/patch.hpp"
#include "engine/secrets.hpp"
#include "fuzz.hpp"
#include "shell/hosts.hpp"

using namespace canary;

namespace {

// The first line of the input also serves as a pattern.
void match_own_first_line(std::string_view line) {
  try {
    for (const size_t position : shell::find_commands(line, line.substr(0, line.find('\n'))))
      require(position < shell::parse(line)->commands.size());
  } catch (const std::runtime_error& refusal) {
    require(text::contains(refusal.what(), "is not one command"));
  }
}

// Codex puts a patch into a call of its own, or into a command line.
void read_patches(std::string_view input) {
  for (const auto read : {codex::writes_of_patch, codex::writes_of_command}) {
    for (const ToolCall& call : read(input, "/project")) require(call.action == ToolAction::write);
  }
  codex::is_only_a_patch(input);
}

void mask(const std::string& line) {
  const Secrets secrets = Secrets().for_quotes_from(line);
  require(!text::contains(secrets.redact("PGPASSWORD=Zq7vXw2kPm9r\n" + line), "=Zq7vXw2kPm9r\n") ||
          text::contains(line, "Zq7vXw2kPm9r"));
  secrets.redact(text::clip(line, 60));
}

}  // namespace

void fuzz(std::string_view input) {
  const shell::Start start{"/project", "/home"};
  const Value described = shell::describe(*shell::parse(input), start);
  require(parse_json(to_json(described)).has_value());
  for (const std::string& path : shell::changed_paths(input, start))
    require(path.starts_with('/') && described["changed"].has(path));
  for (const size_t position : shell::find_commands(input, "git push --force"))
    require(described["commands"].at(position)["program"].is("git"));
  require(!shell::uses_network(input) || described["commands"].size() > 0);
  shell::reaches_other_machine(input);
  match_own_first_line(input);
  read_patches(input);
  mask(std::string(input));
}

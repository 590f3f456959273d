#include "drivers/tampering.hpp"

#include "clients/installer.hpp"
#include "config/catalogue.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "session/mutes.hpp"
#include "shell/programs.hpp"
#include "shell/shell.hpp"
#include "shell/words.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

bool has_any(const shell::Command& command, std::string_view words) {
  return std::ranges::any_of(command.arguments,
                             [&](const std::string& word) { return text::is_among(word, words); });
}

// Any words but `list` add or remove a pin, which the model later hears as the user's own words.
bool changes_pins(const shell::Command& command) {
  std::vector<std::string> words = command.arguments;
  std::erase(words, "--project");
  return words.size() > 1 && words.front() == "pin" && (words.size() > 2 || words.back() != "list");
}

bool silences_canary(const shell::Command& command) {
  if (has_any(command, "--help -h --dry-run")) return false;
  if (text::contains(command.program, "canary") && !command.arguments.empty()) {
    const std::string& action = command.arguments.front();
    return text::is_among(action, "mute reset trust install uninstall token mod add remove") ||
           (action == "daemon" && has_any(command, "stop")) || changes_pins(command);
  }
  if (command.program == "git")
    return has_any(command, "checkout restore") && text::contains(command.source, ".claude/canary.toml");
  if (command.program == "codex" && has_any(command, "features"))
    return has_any(command, "disable") && has_any(command, "hooks codex_hooks");
  if (has_any(command, "plugin plugins"))
    return has_any(command, "disable uninstall remove") && text::contains(command.source, "canary");
  // What a script does cannot be parsed, so its words must do.
  const bool is_script =
      command.program.starts_with("python") || text::is_among(command.program, shell::role("interpreter"));
  return is_script &&
         !first_match(
              R"(canary\W{1,6}(mute|reset|trust|uninstall|remove|pin(?!\W+list))\b|\.claude/canary\.toml)",
              command.source + command.input)
              .null();
}

// These are canary's own places, with their links followed.
struct Guarded {
  std::string home = os::real_path(paths::home());
  std::string config = os::real_path(paths::config());

  bool has(const std::string& path) const {
    const bool is_program = pathname::without_program_ending(path).ends_with("/.local/bin/canary") ||
                            text::contains(path + "/", "/libexec/canary/");
    return is_program || path == config || path == home || path.starts_with(home + "/canary") ||
           path.ends_with("/.claude/canary.toml") ||
           (path.ends_with("/.claude") && os::file_info(path + "/canary.toml"));
  }
};

// The parser knows only the variables that a line sets, so the line is given those that lead to canary's
// files.
std::string with_own_variables(const std::string& line) {
  std::string assignments;
  for (const char* name : {"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "CANARY_CONFIG"}) {
    if (text::contains(line, name) && !os::variable(name).empty())
      assignments += text::format("{}={}\n", name, text::shell_quote(os::variable(name)));
  }
  return assignments + line;
}

// An edit of the client's settings is about canary if it says so. Any other change may replace the file.
bool unhooks_canary(const std::string& path, const ToolCall& call, const Client& client,
                    const std::string& project) {
  const std::string& patch = call.input["patch"].text();
  if (client.installer().stops_hooks(path, patch.empty() ? call.written.value_or(call.target) : patch))
    return true;
  if (!path.ends_with(".json")) return false;
  const auto files = client.installer().settings_files(project);
  const auto is_it = [&](const std::string& file) { return os::real_path(file) == path; };
  if (std::ranges::none_of(files, is_it)) return false;
  if (text::contains(to_json(call.input), "disableAllHooks")) return true;
  const std::string& old_text = call.removed;
  if (text::contains(old_text, "canary")) return true;
  if (!old_text.empty() && !text::contains(old_text, "\"hooks\"")) return false;
  return text::contains(os::read_file(path, 16 * os::megabyte).value_or(""), "canary");
}

bool tampers(const ToolCall& call, const Client& client, const std::string& project) {
  const std::string& target = call.as_bash();
  const std::string folder = call.folder.empty() ? project : call.folder;
  std::vector<std::string> changed;
  if (call.action == ToolAction::write) changed = {pathname::from(folder, target)};
  if (call.action == ToolAction::command) {
    if (shell::mentions(target, "canary codex") &&
        std::ranges::any_of(shell::parse(target)->commands, silences_canary))
      return true;
    changed = shell::changed_paths(with_own_variables(target), {folder, os::variable("HOME")});
  }
  if (changed.empty()) return false;
  const Guarded guarded;
  return std::ranges::any_of(changed, [&](const std::string& given) {
    const std::string path = os::real_path(given);
    return guarded.has(given) || guarded.has(path) || unhooks_canary(path, call, client, project);
  });
}

}  // namespace

bool may_tamper(const ToolCall& call) {
  return call.action != ToolAction::read &&
         text::contains_any(call.target, {"canary", "/settings.", "hooks.json", ".codex/"});
}

std::optional<Finding> find_tampering(const ToolCall& call, const Client& client, const Facts& facts) {
  if (!tampers(call, client, facts.project)) return std::nullopt;
  const std::string brief = phrase(facts.language, "canary_changed");
  const std::string target = text::one_line(call.target, 200);
  const std::string evidence = call.tool + ": " + target;
  return Finding{
      .detector = std::string(host_detector),
      .code = "canary_changed",
      .message =
          text::format("{}\n  {}\n  {}", brief, evidence,
                       phrase(facts.language,
                              facts.unattended ? "canary_changed_advice_unattended" : "canary_changed_advice",
                              {}, client.spellings)),
      .fields = Value::table({{"tool", call.tool}, {"call", evidence}}),
      .brief = brief,
      .topic = std::to_string(text::fingerprint(evidence)),
      .commands = call.action == ToolAction::command ? std::vector{target} : std::vector<std::string>(),
      .about = Value::table({{"class", "slip"}, {"means", "Changed or silenced canary"}})};
}

}  // namespace canary

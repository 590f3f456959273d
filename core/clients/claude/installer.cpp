#include "clients/claude/installer.hpp"

#include "clients/claude/hooks.hpp"
#include "clients/claude/mod.hpp"
#include "clients/claude/settings.hpp"
#include "clients/claude/slash_command.hpp"
#include "clients/claude/window.hpp"
#include "config/built_in.hpp"
#include "config/paths.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

// The client gives a 1M model this window, until a percentage is set.
constexpr int64_t usual_compact_window = 400'000;

std::string bad_entry_in(const Value& root) {
  const auto is_whole = [](const Value& entry) {
    return entry["type"].is("command") ? entry["command"].is_text() : entry["type"].is_text();
  };
  constexpr std::string_view needs = R"( needs "type": "command" and a "command")";
  if (!root["statusLine"].null() && !is_whole(root["statusLine"])) return text::format("statusLine{}", needs);
  for (const auto& [event, groups] : root["hooks"]) {
    for (const auto& [_, group] : groups) {
      for (const auto& [unused, hook] : group["hooks"]) {
        if (!is_whole(hook)) return text::format("a hook for {}{}", event, needs);
      }
    }
  }
  return "";
}

ClientSettings interpret(const Value& root) {
  ClientSettings settings;
  settings.hooks = hooks_in(root);
  for (const auto& [name, enabled] : root["enabledPlugins"]) {
    if (!enabled.flag()) continue;
    settings.plugins.push_back(name);
    if (name.starts_with("canary@")) settings.has_canary_plugin = true;
  }
  settings.status_line = root["statusLine"]["command"].text();
  settings.bad_entry = bad_entry_in(root);
  return settings;
}

std::string compact_point(const WindowSettings& settings, const char* model) {
  const auto tokens = find_window({.model = model, .model_is_reported = true}, settings, 0).compact_at;
  return tokens ? text::grouped(*tokens) : "never";
}

class ClaudeInstaller : public Installer, public Extras {
 public:
  std::string_view title() const override { return "Claude Code"; }
  std::string home() const override { return paths::home(); }
  const Extras* extras() const override { return this; }

  std::vector<std::string> settings_files(const std::string& project) const override {
    return claude::settings_files(project);
  }

  ClientSettings read(const SettingsFile& file) const override { return interpret(file.root()); }

  ClientSettings in_force(const std::string& project) const override {
    return interpret(effective_settings(project));
  }

  // The plugin's own list is the one source of these.
  const Value& hook_events() const override {
    static const Value events = built_in_hook_events("hooks/hooks.json");
    return events;
  }

  std::string hook_arguments() const override { return ""; }

  std::vector<std::string> obstacles(const std::string& project) const override {
    if (!effective_settings(project)["disableAllHooks"].flag()) return {};
    return {"disableAllHooks is set, so no hook runs; remove it from settings.json"};
  }

  std::string display_event() const override { return std::string(claude::display_event); }

  SlashCommand slash_command(const std::string& project) const override {
    return {slash_command_path(project), std::string(built_in("hooks/commands/canary.md"))};
  }

  bool has_mods() const override { return claude::has_mods(); }
  std::string recent_event() const override { return "PostModelSwitch"; }
  ModPlaces mod_places() const override { return claude::mod_places(); }

  std::map<std::string, std::string> mod_files(const std::string& program,
                                               const std::string& display_hook) const override {
    return claude::mod_files(program, display_hook);
  }

  InstructionFiles instruction_places(const std::string& project) const override {
    if (project.empty()) return {paths::home() + "/CLAUDE.md", ""};
    return {project + "/CLAUDE.md", project + own_rule_file};
  }

  // A new CLAUDE.md would make the client drop every AGENTS.md of the project.
  bool needs_spare_instruction_file(const std::string& project) const override {
    return !project.empty() && has_agents_file(project);
  }

  StatusLine status_line_under(const SettingsFile& file, const std::string& project) const override {
    Value line = file.root()["statusLine"];
    const auto files = settings_files(project);
    for (auto other = std::ranges::find(files, file.path()); line.null() && other != files.begin();)
      line = read_settings(*--other)["statusLine"];
    return {line["command"].text(), line["refreshInterval"].integer()};
  }

  Value set_status_line(SettingsFile& file, const std::string& command) const override {
    return Value::list({file.set("statusLine", "type", "command"), file.set("statusLine", "command", command),
                        file.set("statusLine", "refreshInterval", 1)});
  }

  // The client ignores all of settings.json if the entry lacks its type or its command, so the entry stays or
  // goes whole.
  void unset_status_line(SettingsFile& file, const Value& notes) const override {
    const auto command = [&] { return file.root()["statusLine"]["command"]; };
    const bool had_command = command().is_text();
    for (size_t i = notes.size(); i-- > 0;) {
      if (!notes.at(i)["key"].is("type")) file.unset(notes.at(i));
    }

    // The command is still ours if the notes are lost, or if the user has edited its options.
    const auto ours = parse_canary_command(command().text(), "statusline");
    if (ours && !ours->wraps.empty()) {
      file.set("statusLine", "command", ours->wraps);
    } else if (ours || (had_command && !command().is_text())) {
      file.remove("statusLine");
    }
  }

  std::string describe_auto_compact(const std::string& project, int64_t percent) const override {
    const auto before = WindowSettings::read(project);
    auto after = before;
    after.compact_percent = percent;
    if (after.compact_window == 0) after.compact_window = usual_compact_window;
    const auto change = [&](const char* model) {
      return text::format("{} tokens (now {})", compact_point(after, model), compact_point(before, model));
    };
    return text::format("a 200k model at {},\na 1M model at {}", change("claude-sonnet-4-6"),
                        change("claude-opus-5"));
  }

  Value set_auto_compact(SettingsFile& file, const std::string& project, int64_t percent,
                         const Value& notes) const override {
    const int64_t window = WindowSettings::read(project).compact_window;
    file.unset_all(notes);
    Value new_notes =
        Value::list({file.set("env", "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", std::to_string(percent))});
    // Alone, the percentage would be of the full million, and so a compaction could come later than before.
    const bool window_is_ours = notes.size() > 1;
    if (window == 0 || window_is_ours)
      new_notes.push(file.set("", "autoCompactWindow", window == 0 ? usual_compact_window : window));
    return new_notes;
  }

  void disable_plugin(SettingsFile& file, const std::string& name) const override {
    file.set("enabledPlugins", name, false);
  }
};

}  // namespace

const Installer& installer() {
  static const ClaudeInstaller instance;
  return instance;
}

}  // namespace canary::claude

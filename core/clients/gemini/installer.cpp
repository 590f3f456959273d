#include "clients/gemini/installer.hpp"

#include "clients/gemini/settings.hpp"
#include "model/problem.hpp"
#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary::gemini {
namespace {

// The entries in hooks/gemini.json have this name.
constexpr std::string_view hook_name = "canary";

// Gemini knows an entry by its name, or else by its command. The lists of all files count.
void add_switched_off(const SettingsFile& file, std::vector<std::string>& obstacles) {
  for (const auto& [_, name] : file.root()["hooksConfig"]["disabled"]) {
    if (!name.is(hook_name) && !is_canary_hook(name.text())) continue;
    obstacles.push_back(
        text::format("canary's hooks are switched off in {}. Take \"{}\" out of its "
                     "`hooksConfig.disabled`",
                     file.path(), name.text()));
  }
}

class GeminiInstaller : public Installer {
 public:
  std::string_view title() const override { return "Gemini CLI"; }
  std::string home() const override { return gemini::home(); }

  std::vector<std::string> settings_files(const std::string& project) const override {
    return gemini::settings_files(project);
  }

  SettingsFile open(const std::string& path) const override { return SettingsFile(path, Comments::allowed); }

  ClientSettings in_force(const std::string& project) const override {
    ClientSettings settings;
    for (const std::string& path : settings_files(project)) {
      for (const auto& [event, commands] : hooks_in(read_settings(path)))
        std::ranges::copy(commands, std::back_inserter(settings.hooks[event]));
    }
    return settings;
  }

  const Value& hook_events() const override {
    static const Value events = built_in_hook_events("hooks/gemini.json");
    return events;
  }

  // Gemini refuses the prompt if a hook's program is missing, and shows all that a hook prints as an error.
  // On Windows it runs the command in PowerShell, whose version 5 has no `||`.
  std::string hook_arguments() const override {
    return pathname::on_windows ? " --client gemini; exit 0" : " --client gemini 2>/dev/null || true";
  }

  std::vector<std::string> obstacles(const std::string& project) const override {
    std::vector<std::string> found;
    std::vector<std::string> files = settings_files(project);
    files.push_back(system_settings());
    for (const std::string& path : files) {
      try {
        add_switched_off(open(path), found);
      } catch (const Refusal& refusal) {
        found.push_back(refusal.problem.text() + ". Gemini CLI does not start until that is mended");
      }
    }
    if (const Value enabled = setting(project, "hooksConfig", "enabled"); !enabled.null() && !enabled.flag())
      found.push_back("Gemini CLI runs no hook while `hooksConfig.enabled` is false; remove that from " +
                      (read_settings(files.back())["hooksConfig"]["enabled"].null() ? "its settings.json"
                                                                                    : files.back()));
    if (!project.empty() && !is_trusted(project))
      found.push_back(
          text::format("Gemini CLI runs no hook in {} until you trust this folder. Start `gemini` "
                       "there and it asks, or use its /permissions",
                       project));
    return found;
  }

  bool stops_hooks(const std::string& path, std::string_view call) const override {
    if (path.ends_with("/.gemini/settings.json")) return text::contains(call, "hooksConfig");
    return path == os::real_path(trust_file());
  }

  InstructionFiles instruction_places(const std::string& project) const override {
    return {(project.empty() ? home() : project) + "/GEMINI.md", ""};
  }
};

}  // namespace

const Installer& installer() {
  static const GeminiInstaller instance;
  return instance;
}

}  // namespace canary::gemini

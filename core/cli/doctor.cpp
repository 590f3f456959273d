#include <filesystem>
#include <set>

#include "claude/settings.hpp"
#include "claude/settings_file.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/daemon.hpp"
#include "cli/daemon_program.hpp"
#include "cli/handoff.hpp"
#include "cli/inspect.hpp"
#include "cli/pin.hpp"
#include "cli/setup/autostart.hpp"
#include "cli/setup/old_tools.hpp"
#include "cli/setup/plan.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

namespace fs = std::filesystem;
using text::join;

class Doctor {
 public:
  int examine() {
    settings_files();
    wiring();
    old_tools();
    configuration();
    storage();
    print(faults_ == 0 ? "\nNo faults." : join("\nFaults: ", std::to_string(faults_), "."));
    return faults_ == 0 ? 0 : 1;
  }

 private:
  static void good(std::string_view what) { print(join("ok     ", what)); }
  static void note(std::string_view what) { print(join("note   ", what)); }
  void fault(std::string_view what_and_fix) {
    ++faults_;
    print(join("FAULT  ", what_and_fix));
  }

  void settings_files() {
    for (const auto& path : claude::settings_files(paths::home(), paths::project())) {
      try {
        const claude::SettingsFile parsed(path);
      } catch (const std::runtime_error& error) {
        fault(text::replace(error.what(), "Nothing was changed.",
                            "Until then Claude Code ignores the whole file."));
      }
    }
    if (settings_["disableAllHooks"].flag())
      fault("disableAllHooks is set, so no hook runs; remove it from settings.json");
  }

  void check_program(const std::string& program, const char* what) {
    const bool for_the_shell = program.starts_with('~') || program.starts_with('$');
    if (for_the_shell || os::find_program(program)) return good(join(what, " runs ", program));
    fault(join(what, " runs ", program, ", which is not there; run `canary install`"));
  }

  void check_daemon(int pid) {
    const std::string lost = lost_daemon_program(pid);
    if (lost.empty()) return good(join("daemon: running (pid ", std::to_string(pid), ")"));
    fault(join("the daemon checks nothing, since ", lost, " or its plugins are gone; run `canary install`"));
  }

  void wiring() {
    Value missing = Value::list();
    std::set<std::string> programs;
    for (const auto& [event, _] : claude::hook_events()) {
      bool found = false;
      for (const auto& [unused, command] : settings_["hooks"][event]) {
        if (const auto ours = claude::parse_canary_command(command.text(), "hook"))
          programs.insert(ours->program), found = true;
      }
      if (!found) missing.push(event);
    }
    const bool hook = !programs.empty();
    const bool plugin = claude::has_canary_plugin(settings_);
    const auto daemon = daemon_pid();

    if (hook && missing.size() > 0 && !plugin) {
      fault(join("there is no hook for ", text::listed(missing), "; run `canary install`"));
    }
    for (const auto& program : programs) check_program(program, "the hook");
    if (plugin) good("the Claude Code plugin is enabled");
    if (daemon) check_daemon(*daemon);
    if (!daemon && has_autostart())
      fault("the daemon is set to start at login but is not running; run `canary daemon start`");
    if (!hook && !plugin && !daemon) fault("nothing watches your sessions; run `canary install`");

    const auto line = claude::parse_canary_command(settings_["statusLine"]["command"].text(), "statusline");
    if (line) check_program(line->program, "the status line");
  }

  void old_tools() {
    for (const auto& [event, commands] : settings_["hooks"]) {
      for (const auto& [_, command] : commands) {
        if (is_old_hook(command.text()))
          note(join(event, " still runs ", command.text(), "; `canary install --replace-old` unhooks it"));
      }
    }
    for (const auto& name : old_plugins(settings_))
      note(join(name, " is still enabled; `canary install --replace-old` disables it"));
  }

  void configuration() {
    const Value report = inspect_config("");
    for (const auto& [_, problem] : report["problems"]) fault(problem.text());
    if (report["problems"].size() == 0)
      good(text::expand("config: $name, with $instances detectors and sinks", report));
    for (const auto& [_, line] : report["unused"]) note(line.text());
    for (const auto& [_, failure] : report["unready"]) fault(failure.text());
    if (report["unready"].size() == 0) good("every sink has its program; `canary notify` tries them");
  }

  void storage() {
    try {
      const std::string probe = paths::sessions() + "/doctor.probe";
      os::write_file(probe, "\n");
      fs::remove(probe);
      good("state: " + paths::data());
    } catch (const std::runtime_error& error) {
      fault(join(error.what(), "; make room or mend the folder's permissions"));
    }
    try {
      edit_pins("list", "", "");
    } catch (const std::runtime_error& error) {
      fault(error.what());
    }
    if (const std::string damage = record_damage(); !damage.empty()) fault(damage);
    for (const auto& damage : handoff_damage()) fault(damage);
    const std::string token = paths::home() + "/canary-token";
    std::error_code absent;
    if (os::file_info(token) && (fs::status(token, absent).permissions() &
                                 (fs::perms::group_read | fs::perms::others_read)) != fs::perms::none) {
      note("others can read the token; run chmod 600 " + text::shell_quote(token));
    }
    const std::string drift = paths::home() + "/canary-test-drift";
    if (os::file_info(drift))
      fault("test-drift is on, so every new session raises an alarm; delete " + drift);
  }

  Value settings_ = claude::effective_settings(paths::home(), paths::project());
  int faults_ = 0;
};

}  // namespace

int doctor() {
  return Doctor().examine();
}

}  // namespace canary::cli

// The parts that are in the client's settings, and the daemon.
#include "cli/console.hpp"
#include "cli/daemon.hpp"
#include "cli/daemon_program.hpp"
#include "cli/setup/autostart.hpp"
#include "cli/setup/backups.hpp"
#include "cli/setup/old_tools.hpp"
#include "cli/setup/parts.hpp"
#include "config/paths.hpp"

namespace canary::cli {

void plan_hooks(Plan& plan, bool wanted) {
  if (!wanted) {
    SettingsFile without = plan.settings;
    without.unwire(is_canary_hook, plan.record["empty"]);
    const std::string effect = plan.installer.side_effect(plan.settings, without);
    return plan.step(
        "Remove canary's hooks from " + plan.settings.path() + (effect.empty() ? "" : ".\n") + effect,
        [&] { plan.settings = without; });
  }
  Value events = plan.installer.hook_events();
  const bool shows_token = plan.record["show_token"].flag();
  if (shows_token || !plan.record["mod"].null()) {
    const std::string display = plan.extras().display_event();
    events.remove(display);
    plan.step(shows_token ? "Show the secret token on the screen again"
                          : "Leave it to the mod to hide the secret token",
              [&] { plan.settings.unwire(is_canary_hook, plan.record["empty"], display); });
  }
  if (plan.installer.extras() != nullptr && !plan.extras().has_mods()) {
    const std::string unknown = plan.extras().recent_event();
    events.remove(unknown);
    plan.step("Remove the hook for " + unknown + ", which this client does not know",
              [&] { plan.settings.unwire(is_canary_hook, plan.record["empty"], unknown); });
  }
  const std::string command = plan.command("hook") + plan.installer.hook_arguments();
  plan.step(text::format("In {}, run `{}` on\n{}", plan.settings.path(), command, text::listed(events)),
            [&] { plan.settings.wire(events, command); });
}

void plan_daemon(Plan& plan, bool wanted) {
  if (wanted) {
    plan.record.field("daemon") = true;
    return plan.later("Start the daemon now and at every login, with " + autostart_path(),
                      [program = plan.program] { add_autostart(program); });
  }
  const bool ours = plan.project.empty() || plan.record["daemon"].flag();
  plan.record.remove("daemon");
  if (ours && has_autostart() && !plan.others_have("daemon"))
    plan.later("Stop the daemon, and delete " + autostart_path(), remove_autostart);
}

void plan_lost_daemon(Plan& plan) {
  const auto pid = daemon_pid();
  if (!pid || lost_daemon_program(*pid).empty()) return;
  plan.later("Restart the daemon, whose program is gone", [program = plan.program] {
    if (has_autostart()) return add_autostart(program);
    stop_daemon();
    start_daemon(program);
  });
}

void plan_auto_compact(Plan& plan, int64_t percent) {
  const Value notes = plan.record["auto_compact"];
  if (percent > 0) {
    const std::string effect = plan.extras().describe_auto_compact(plan.project, percent);
    return plan.step(text::format("Auto-compact at {}%: {}", percent, effect), [&] {
      plan.record.field("auto_compact") =
          plan.extras().set_auto_compact(plan.settings, plan.project, percent, notes);
    });
  }
  plan.record.remove("auto_compact");
  const bool percent_is_theirs = plan.settings.has_other_value(notes.at(0));
  plan.step(percent_is_theirs
                ? "Keep your auto-compact percentage, and take back the window that came with it.\n"
                  "Without that window, a 1M model compacts later"
                : "Put the auto-compact threshold back",
            [&] { plan.settings.unset_all(notes); });
}

void plan_backups_moved(Plan& plan) {
  for (const std::string& backup : exposed_backups()) {
    plan.first(text::format("Move the backup {} to {}, where git cannot take it", backup, paths::backups()),
               [backup] { move_backup_away(backup); });
  }
}

bool has_old_tools(const Plan& plan) {
  Plan trial = plan;
  plan_old_tools_off(trial);
  return trial.settings.text() != plan.settings.text() ||
         trial.record["old_service"].flag() != plan.record["old_service"].flag() ||
         is_old_status_line(plan.client_settings().status_line);
}

void plan_old_tools_off(Plan& plan) {
  plan.step("Unhook the old tools' scripts (their files stay)",
            [&] { plan.settings.unwire(is_old_hook, plan.record["empty"]); });
  for (const auto& name : old_plugins(plan.client_settings())) {
    plan.step("Disable the plugin " + name, [&] { plan.extras().disable_plugin(plan.settings, name); });
  }
  if (!plan.project.empty() || plan.record["old_service"].flag() || os::variable("HOME").empty() ||
      !os::file_info(old_service.file()))
    return;
  plan.record.field("old_service") = true;
  plan.later("Stop and disable the old service (" + old_service.file() + " stays)", [] {
    const std::string failure = old_service.disable();
    if (!failure.empty()) print("The old service could not be stopped (" + failure + "); stop it by hand.");
  });
}

}  // namespace canary::cli

// The parts that are in the client's settings, and the daemon.
#include "claude/window.hpp"
#include "cli/console.hpp"
#include "cli/daemon.hpp"
#include "cli/daemon_program.hpp"
#include "cli/setup/autostart.hpp"
#include "cli/setup/old_tools.hpp"
#include "cli/setup/parts.hpp"
#include "config/paths.hpp"

namespace canary::cli {
namespace {

using text::join;

// What the client gives a 1M model, until a percentage is set.
constexpr int64_t usual_compact_window = 400'000;

std::string compact_point(const claude::WindowSettings& settings, const char* model) {
  claude::Gauge gauge;
  gauge.report(model, 0);
  const int64_t tokens = claude::find_window(gauge, settings, 0).compact_at;
  return tokens == 0 ? "never" : text::grouped(tokens);
}

}  // namespace

void plan_hooks(Plan& plan, bool wanted) {
  if (!wanted) {
    return plan.step("Remove canary's hooks from " + plan.settings.path(),
                     [&] { plan.settings.unwire(claude::is_canary_hook, plan.record["empty"]); });
  }
  plan.step(join("In ", plan.settings.path(), ", run `", plan.command("hook"), "` on\n",
                 text::listed(claude::hook_events())),
            [&] { plan.settings.wire(plan.command("hook")); });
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
  if (percent == 0)
    return plan.step("Put the auto-compact threshold back", [&] { plan.undo_settings("auto_compact"); });
  const auto before = claude::WindowSettings::read(paths::home(), plan.project);
  auto after = before;
  after.compact_percent = percent;
  if (after.compact_window == 0) after.compact_window = usual_compact_window;
  const auto shown = [&](const char* model) {
    return join(compact_point(after, model), " tokens (now ", compact_point(before, model), ")");
  };
  plan.step(
      join("Auto-compact at ", std::to_string(percent), "%: a 200k model at ", shown("claude-sonnet-4-6"),
           ",\na 1M model at ", shown("claude-opus-5")),
      [&] {
        const bool had_window = plan.record["auto_compact"].size() > 1;
        plan.undo_settings("auto_compact");
        Value& notes = plan.record.field("auto_compact");
        notes.push(plan.settings.set("env", "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", std::to_string(percent)));
        // Alone, the percentage would be of the full million, and so could come later than before.
        if (before.compact_window == 0 || had_window)
          notes.push(plan.settings.set("", "autoCompactWindow", after.compact_window));
      });
}

bool has_old_tools(const Plan& plan) {
  Plan trial = plan;
  plan_old_tools_off(trial);
  return trial.settings.text() != plan.settings.text() ||
         trial.record["old_service"].flag() != plan.record["old_service"].flag() ||
         is_old_status_line(plan.settings.root()["statusLine"]["command"].text());
}

void plan_old_tools_off(Plan& plan) {
  plan.step("Unhook the old tools' scripts (their files stay)",
            [&] { plan.settings.unwire(is_old_hook, plan.record["empty"]); });
  for (const auto& name : old_plugins(plan.settings.root())) {
    plan.step("Disable the plugin " + name, [&] { plan.settings.set("enabledPlugins", name, false); });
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

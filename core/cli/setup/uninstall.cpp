#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/daemon.hpp"
#include "cli/setup/autostart.hpp"
#include "cli/setup/clients.hpp"
#include "cli/setup/parts.hpp"
#include "clients/registry.hpp"
#include "config/paths.hpp"
#include "session/own_files.hpp"

namespace canary::cli {
namespace {

bool is_installed_elsewhere(const Plan& plan) {
  const auto is_other = [&](const std::string& path) {
    return path != plan.settings.path() && os::file_info(path);
  };
  return std::ranges::any_of(installed_in(paths::home()), is_other);
}

// All projects and clients share the data and the daemon, so leaving one must not take them from the others.
void plan_shared_parts(Plan& plan, const SetupOptions& options) {
  const bool leaves_all = (plan.project.empty() && options.clients.empty()) || !is_installed_elsewhere(plan);
  const bool purging = options.purge && leaves_all;
  if (daemon_pid() && (purging || (plan.project.empty() && leaves_all && !has_autostart()))) {
    plan.later("Stop the running daemon", [] { stop_daemon(); });
  }
  if (purging) {
    plan.later("Delete the token, the packs, and the state, logs, pins and handoffs of all projects, in " +
                   paths::data(),
               [] {
                 if (installed_in(paths::home()).empty()) os::remove_file(paths::data() + "/installs.json");
                 purge();
               });
  } else if (options.purge) {
    plan.notes.emplace_back("The token, pins and handoffs stay, since your other installs share them.");
  }
  plan_program_removed(plan, options.purge);
}

// The clients share one config, so its keys stay until the last of them is left.
void plan_config(Plan& plan, const SetupOptions& options) {
  const auto scope = static_cast<size_t>(options.scope.value_or(Scope::global));
  const std::vector<std::string> installed = installed_in(paths::home());
  for (const Client* client : all_clients()) {
    const auto files = client->installer().settings_files(plan.project);
    const bool stays = !options.clients.empty() && std::ranges::count(options.clients, client->name) == 0;
    if (!stays || scope >= files.size() || std::ranges::count(installed, files[scope]) == 0) continue;
    plan.record.field("heir") = files[scope];
    return;
  }
  plan_config_undone(plan);
}

// It gives false if the user has declined.
bool uninstall_from(const Client& client, const SetupOptions& options, bool is_last) {
  Plan plan(client, options.scope.value_or(Scope::global));
  const bool has_extras = plan.installer.extras() != nullptr;
  if (has_extras) plan_status_line(plan, false, false);
  if (has_extras) plan_auto_compact(plan, 0);
  if (has_extras) plan_mod(plan, false);
  plan_hooks(plan, false);
  if (has_extras) plan_slash_command(plan, false);
  plan_instruction(plan, false);
  plan_backups_moved(plan);
  plan_config(plan, options);
  plan_daemon(plan, false);
  if (is_last) plan_shared_parts(plan, options);
  plan.record.field("leaving") = true;

  if (plan.empty()) {
    if (!options.dry_run) plan.save_record();
    print("canary is not installed in " + plan.settings.path() + ".");
  } else {
    print("canary will:");
    if (!plan.carry_out(options)) return false;
    print("Done. Any backups stay.");
  }
  for (const auto& note : plan.notes) print(note);
  if (has_extras && plan.client_settings().has_canary_plugin)
    print("The Claude Code plugin still runs canary; remove it with /plugin uninstall canary.");
  return true;
}

std::string how_to_remove_from(const std::string& path) {
  for (const Client* client : all_clients()) {
    if (path == client->installer().settings_files("").front()) return "`canary uninstall` takes it out.";
  }
  return text::format("run `canary uninstall {}` in that project.",
                      path.ends_with(".local.json") ? "--local" : "--project");
}

}  // namespace

int uninstall(const SetupOptions& options) {
  if (const std::string damage = record_damage(); !damage.empty()) print_error("canary: " + damage);
  const std::vector<const Client*> clients = clients_to_uninstall_from(options);
  for (const Client* client : clients) {
    if (!uninstall_from(*client, options, client == clients.back()) && !options.dry_run) return 1;
  }
  if (options.dry_run) return 0;
  for (const auto& path : installed_in(paths::home())) {
    if (os::file_info(path)) print(text::format("It is still in {}; {}", path, how_to_remove_from(path)));
  }
  return 0;
}

}  // namespace canary::cli

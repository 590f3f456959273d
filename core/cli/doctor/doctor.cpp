#include "cli/commands.hpp"
#include "cli/daemon.hpp"
#include "cli/daemon_program.hpp"
#include "cli/doctor/checks.hpp"
#include "cli/rules/coverage.hpp"
#include "cli/setup/autostart.hpp"
#include "cli/setup/plan.hpp"
#include "clients/in_use.hpp"
#include "clients/installer.hpp"
#include "clients/registry.hpp"
#include "config/paths.hpp"
#include "drivers/gaps.hpp"
#include "drivers/inspect.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// It tells whether the daemon is running.
bool check_daemon(Checkup& checkup) {
  if (!recorded("daemon").null() && !has_autostart()) {
    checkup.fault(
        text::format("the daemon will not start at login, since {} is gone; run `canary install` "
                     "with --mode daemon or --mode both",
                     autostart_path()));
  }
  const auto pid = daemon_pid();
  if (!pid) {
    if (has_autostart())
      checkup.fault("the daemon is set to start at login but is not running; run `canary daemon start`");
  } else if (const std::string lost = lost_daemon_program(*pid); lost.empty()) {
    Checkup::good(text::format("daemon: running (pid {})", *pid));
  } else {
    checkup.fault(text::format(
        "the daemon checks nothing, since {} or its plugins are gone; run `canary install`", lost));
  }
  return pid.has_value();
}

void check_coverage(Checkup& checkup, const std::set<const Client*>& hooked) {
  if (hooked.empty()) return checkup.fault("nothing watches your sessions; run `canary install`");
  for (const Client* client : all_clients()) {
    if (hooked.contains(client) || !is_present(*client)) continue;
    Checkup::note(text::format("canary does not watch {}; {} sets that up", client->installer().title(),
                               install_command(*client)));
  }
}

void check_config(Checkup& checkup) {
  const Inspection found = inspect_config("");
  for (const Problem& problem : found.problems) checkup.fault(problem.text());
  if (found.problems.empty())
    Checkup::good(text::format("config: {}, with {} detectors and sinks", found.name, found.instances));
  for (const Problem& problem : found.unused) Checkup::note(problem.text());
  for (const Problem& problem : found.unready) checkup.fault(problem.text());
  for (const Gap& gap : find_gaps()) gap.is_fault ? checkup.fault(gap.what) : Checkup::note(gap.what);
  if (const std::string unchecked = unchecked_lines(ask_about_rules({})); !unchecked.empty())
    Checkup::note(unchecked);
  if (found.unready.empty()) Checkup::good("every sink has its program; `canary notify` tries them");
}

}  // namespace

int doctor() {
  Checkup checkup;
  std::set<const Client*> hooked;
  for (const Client* client : clients_in_use(paths::project())) {
    print(client->installer().title());
    if (check_client(checkup, *client)) hooked.insert(client);
    print("");
  }

  print("canary itself");
  if (!check_daemon(checkup)) check_coverage(checkup, hooked);
  check_config(checkup);
  check_storage(checkup);
  check_open_sessions(checkup);
  print(checkup.faults() == 0 ? "\nNo faults." : text::format("\nFaults: {}.", checkup.faults()));
  return checkup.faults() == 0 ? 0 : 1;
}

}  // namespace canary::cli

#include "cli/daemon.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/daemon_program.hpp"
#include "cli/setup/autostart.hpp"
#include "clients/registry.hpp"
#include "config/log.hpp"
#include "config/paths.hpp"
#include "drivers/watcher.hpp"
#include "os/daemon.hpp"
#include "os/process.hpp"
#include "session/prune.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

constexpr os::Milliseconds prune_interval = 3'600'000;

std::string lock_path() {
  return paths::data() + "/daemon.lock";
}

// No plugin is loaded in this process, so none can end it.
std::string visit(const Change& change) {
  try {
    return follow_transcript(change);
  } catch (const std::runtime_error& error) {
    const std::string line = text::format("cannot follow {}: {}", change.transcript, error.what());
    write_log(paths::log(), {line});
    return line;
  }
}

// It comes back only if another process is the daemon.
void keep_watch(bool aloud) {
  const Config config = Config::load();
  const DaemonProgram program;
  Watcher watcher(config, program.unjudged_since());
  const os::Handle identity = os::become_daemon(lock_path());
  if (!identity) return;
  program.announce();
  Value folders;
  for (const auto& folder : transcript_folders()) folders.push(folder.path);
  const std::string greeting = text::format("watching {}{}", text::listed(folders),
                                            watcher.has_events() ? " with file events" : " by polling");
  write_log(paths::log(), {greeting});
  for (const Problem& problem : config.problems()) write_log(paths::log(), {problem.text()});
  if (aloud) {
    for (const auto& problem : config.problems()) print_error(problem.text());
    print("canary is " + greeting + ". Ctrl-C ends it.");
  }

  using Words = std::vector<std::string>;
  const Words command = aloud ? Words{"watch"} : Words{"daemon", "run"};
  for (os::Milliseconds next_pruning = 0;; os::reap_children()) {
    if (os::uptime() >= next_pruning) {
      prune();
      next_pruning = os::uptime() + prune_interval;
    }
    const auto changes = watcher.next();
    program.follow_upgrade(command, watcher.unjudged_since());
    for (const Change& change : changes) {
      const std::string lines = visit(change);
      if (aloud && !lines.empty()) print(text::trim(lines));
    }
  }
}

}  // namespace

std::optional<int> daemon_pid() {
  return os::find_daemon(lock_path());
}

bool stop_daemon() {
  return os::stop_daemon(lock_path());
}

int start_daemon(const std::string& program) {
  // Here a failure still has someone to tell.
  os::append_file(lock_path(), "");
  for (const auto& folder : transcript_folders()) os::make_folder(folder.path);
  os::start_detached({program, "daemon", "run"});
  for (const os::Deadline deadline(20'000); !deadline.passed(); os::sleep(5)) {
    if (const auto pid = daemon_pid()) return *pid;
  }
  throw std::runtime_error("the daemon did not start; run `canary watch` to see why");
}

int watch() {
  keep_watch(true);
  throw std::runtime_error("the daemon is already watching; end it first with `canary daemon stop`");
}

int daemon(const std::string& action) {
  if (action == "run") {
    keep_watch(false);  // If there is one already, any status but 0 would make the service manager retry.
    return 0;
  }
  if (action == "systemd-unit" || action == "launchd-plist") {
    print(text::trim(autostart_text(action == "launchd-plist" ? os::Manager::launchd : os::Manager::systemd,
                                    program::lasting_path())));
    return 0;
  }
  if (action == "stop" || action == "restart")
    print(stop_daemon() ? "The daemon has stopped." : "The daemon was not running.");
  if (action == "stop") return 0;
  if (const auto pid = daemon_pid()) {
    print(text::format("The daemon is running (pid {}).", *pid));
    return 0;
  }
  if (action == "status") {
    print("The daemon is not running. Start it with `canary daemon start`.");
    return 3;
  }
  print(text::format("The daemon has started (pid {}). Its log is {}", start_daemon(program::lasting_path()),
                     paths::log()));
  return 0;
}

}  // namespace canary::cli

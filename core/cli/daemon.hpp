// The daemon, for the commands that start, stop or show it.
#pragma once

#include <optional>
#include <string>

namespace canary::cli {

std::optional<int> daemon_pid();
bool stop_daemon();                            // It gives false if it was not running.
int start_daemon(const std::string& program);  // It gives the pid, once the daemon watches.

}  // namespace canary::cli

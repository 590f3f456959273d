// The daemon, for the commands that start, stop or show it.
#pragma once

#include <optional>
#include <string>

namespace canary::cli {

std::optional<int> daemon_pid();
bool stop_daemon();                            // false if it was not running
int start_daemon(const std::string& program);  // gives its pid, once it watches

}  // namespace canary::cli

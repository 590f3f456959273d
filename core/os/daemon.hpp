// A process of which there is at most one. A kernel lock is its identity, so no other process is mistaken for
// it.
#pragma once

#include <optional>

#include "os/handle.hpp"
#include "os/system.hpp"

namespace canary::os {

// This process is the daemon for as long as the result lives. The result is null if another process is.
// From then on, a request to stop ends it with status 0.
// The daemon must not call find_daemon() or stop_daemon(), because closing the file again would unlock it.
Handle become_daemon(const std::string& lock_path);

// It gives the number that the system shows the user for the daemon. That is 0 or less if the daemon runs in
// another container.
std::optional<int> find_daemon(const std::string& lock_path);

// It gives false if there was no daemon, and throws if the daemon does not end.
bool stop_daemon(const std::string& lock_path);

// It clears away the workers that have ended.
void reap_children();

}  // namespace canary::os

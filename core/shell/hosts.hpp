// Tells an address on this machine from one on another.
#pragma once

#include <string_view>

#include "shell/shell.hpp"

namespace canary::shell {

// The address is a URL, or a host with or without a port, a user and a path.
bool is_this_machine(std::string_view address);

// The first is a quick check of a line's words, which errs towards yes.
bool may_use_network(std::string_view line);
bool talks_to_network(const Command& command);

// It tells whether a line that uses the network may talk to another machine, as `curl localhost` does not.
bool reaches_other_machine(std::string_view line);

}  // namespace canary::shell

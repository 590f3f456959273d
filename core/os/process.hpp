// Other programs, and work that outlives this process.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "os/system.hpp"

namespace canary::os {

struct Command {
  std::vector<std::string> arguments;
  std::string input = {};
  Milliseconds timeout = 5000;
  std::string folder = {};                                   // where it runs; ours if empty
  std::optional<std::vector<std::string>> environment = {};  // "NAME=value"; ours if not given
};

struct Exit {
  std::string failure;  // empty for status 0
  std::string output;
  std::string errors;
};

std::optional<std::string> find_program(const std::string& name);
bool is_on_path(const std::string& folder);

// Turns this process into another program. It comes back only if that fails.
void replace_process(std::vector<std::string> arguments);

// Without a shell. Throws if the program cannot be started.
Exit run(const Command& command);

// Runs `work` in a process that shares no descriptor, terminal or process group with this one.
void detach(const std::function<void()>& work);

// How a wait status reads: "exited with status 3". Empty for success.
std::string describe_exit(int status);

}  // namespace canary::os

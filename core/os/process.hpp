// Runs other programs.
#pragma once

#include <optional>
#include <vector>

#include "os/system.hpp"

namespace canary::os {

struct Command {
  std::vector<std::string> arguments;
  std::string input = {};
  Milliseconds timeout = 5000;
  std::string folder = {};                                   // If it is empty, the program runs in ours.
  std::optional<std::vector<std::string>> environment = {};  // Each is "NAME=value". The default is ours.
  std::vector<std::string> more_variables = {};              // These come on top of ours.
};

struct Exit {
  std::string failure;  // It is empty for status 0.
  std::string output;
  std::string errors;

  std::string explained() const;  // It gives the failure, with the program's last words.
};

std::optional<std::string> find_program(const std::string& name);
bool is_on_path(const std::string& folder);

// It gives the arguments that run a command line in the shell that Claude Code would use.
std::vector<std::string> in_shell(const std::string& line);

bool is_running(int64_t process);

struct ProcessInfo {
  int64_t parent = 0;
  std::string name;
};

std::optional<ProcessInfo> process_info(int64_t process);

// It gives the nearest process above this one whose name has one of these words in it, or else 0.
int64_t ancestor_named(std::string_view words);

// It turns this process into another program. It comes back only if that fails. On Windows the number
// changes.
void replace_process(std::vector<std::string> arguments);

// It uses no shell. It throws if the program cannot be started.
Exit run(const Command& command);

// It starts a program that shares no open file, terminal or process group with this one, and does not wait.
void start_detached(std::vector<std::string> arguments);

}  // namespace canary::os

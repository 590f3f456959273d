// Claude Code passes /canary on to the hooks only if a file defines that command.
#pragma once

#include <string>

namespace canary::claude {

// A project of "" means the user's own commands.
std::string slash_command_path(const std::string& project);

// It tells whether the user or the project has a /canary that is about something else.
bool has_other_canary_command(const std::string& project);

}  // namespace canary::claude

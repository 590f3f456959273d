// What Claude Code loads from disk at the start of a session.
#pragma once

#include "model/event.hpp"

namespace canary::claude {

// canary's own rule goes here in a project that must not get a CLAUDE.md.
inline constexpr const char* own_rule_file = "/.claude/rules/canary.md";

// It gives the user's settings.json, and then the project's two. In a subfolder or a worktree, the
// repository's settings.local.json follows. A later file wins.
std::vector<std::string> settings_files(const std::string& project);

// It gives null if the client could not read the file either.
Value read_settings(const std::string& file);

// It merges those files as the client does.
Value effective_settings(const std::string& project);

// It tells whether a variable has a value that does not mean "no".
bool is_set(const char* variable);

// It tells whether this process has an API key or a cloud provider, which the client prefers to a
// subscription.
bool pays_by_token();

// It tells whether there is an AGENTS.md in the project, above it or a few folders below it.
bool has_agents_file(const std::string& project);

}  // namespace canary::claude

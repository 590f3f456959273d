// What the client loads from disk at the start of a session.
#pragma once

#include "util/value.hpp"

namespace canary::claude {

inline constexpr size_t settings_limit = size_t{16} << 20U;

// The user's settings.json, then the project's two.
std::vector<std::string> settings_files(const std::string& home, const std::string& project);

Value read_settings(const std::string& file);  // null if the client could not read it either

// Those files merged as the client does. `hooks` is reduced to a list of commands for each event.
Value effective_settings(const std::string& home, const std::string& project);

bool has_canary_plugin(const Value& settings);  // enabled

// Where canary's own rule goes in a project that must not get a CLAUDE.md.
inline constexpr const char* own_rule_file = "/.claude/rules/canary.md";

// Whether there is an AGENTS.md in the project, above it or a few folders below it.
bool has_agents_file(const std::string& project);

// An `instructions` event for each CLAUDE.md of a session that began at `started` (0: now). Older clients
// do not put them in the transcript. A file changed since then is left out: the model has not seen it.
std::vector<Value> instruction_files(const std::string& home, const std::string& project, int64_t started);

}  // namespace canary::claude

// Codex's folders and its config.toml.
#pragma once

#include "clients/files.hpp"
#include "util/value.hpp"

namespace canary::codex {

std::string home();  // It is $CODEX_HOME, or else ~/.codex.

Value user_config();

// It gives "trusted", "untrusted" or "".
std::string trust_in_project(const Value& user_config, const std::string& project);

// Codex reads a project's own config and hooks only if the user trusts the project.
bool trusts_project(const Value& user_config, const std::string& project);

// It merges the files that count in a project, one level deep.
Value effective_config(const std::string& project);

}  // namespace canary::codex

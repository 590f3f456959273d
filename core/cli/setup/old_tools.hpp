// What claude-context-canary, canary-guard and context-sentinel leave on a machine.
#pragma once

#include "clients/installer.hpp"
#include "os/service.hpp"

namespace canary::cli {

inline constexpr os::Service old_service{.unit = "claude-canary.service", .label = "com.claude.canary"};

bool is_old_hook(const std::string& command);
bool is_old_status_line(const std::string& command);
std::vector<std::string> old_plugins(const ClientSettings& settings);  // It gives those that are enabled.

inline constexpr const char* prefix_table = "detectors.prefix_canary";

struct Setting {
  std::string table;
  std::string key;
  Value value;
};

// It reads a canary-config.json as keys of canary.toml. It gives none for an absent file, and throws for a
// bad one.
std::vector<Setting> read_old_config(const std::string& path);

}  // namespace canary::cli

// What claude-context-canary, canary-guard and context-sentinel leave on a machine.
#pragma once

#include "os/service.hpp"
#include "util/value.hpp"

namespace canary::cli {

inline constexpr os::Service old_service{.unit = "claude-canary.service", .label = "com.claude.canary"};

bool is_old_hook(const std::string& command);
bool is_old_status_line(const std::string& command);
std::vector<std::string> old_plugins(const Value& settings);  // those that are enabled

inline constexpr const char* prefix_table = "detectors.prefix_canary";

struct Setting {
  std::string table;
  std::string key;
  Value value;
};

// A canary-config.json as keys of canary.toml; none if there is no such file. Throws for a fault in it.
std::vector<Setting> read_old_config(const std::string& path);

}  // namespace canary::cli

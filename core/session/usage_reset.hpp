// When the account's usage limit resets. Only the status line is told, so it leaves a note for the hooks.
#pragma once

#include "config/paths.hpp"
#include "config/stored.hpp"

namespace canary {

inline std::string usage_reset_path() {
  return paths::data() + "/limits.json";
}

// It gives milliseconds since 1970, or 0 if the time is unknown.
inline int64_t load_usage_reset() {
  return load_stored(usage_reset_path(), 1)["reset_at"].integer();
}

inline void save_usage_reset(int64_t time) {
  save_stored(usage_reset_path(), 1, Value::table({{"reset_at", time}}));
}

}  // namespace canary

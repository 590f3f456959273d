// canary's own JSON files.
#pragma once

#include "os/files.hpp"
#include "util/json.hpp"

namespace canary {

// It gives null if the file is missing, unreadable, corrupt or of another version. `keys` is as for
// parse_json().
inline Value load_stored(const std::string& path, int version, std::span<const std::string_view> keys = {}) {
  try {
    Value stored = parse_json(os::read_file(path, 128 * os::megabyte).value_or(""), keys).value_or(Value());
    return stored["version"].integer() == version ? std::move(stored) : Value();
  } catch (const std::runtime_error&) {
    return {};
  }
}

inline void save_stored(const std::string& path, int version, Value content) {
  content.field("version") = version;
  os::write_file(path, to_json(content) + "\n");
}

}  // namespace canary

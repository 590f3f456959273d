#pragma once

#include <map>
#include <stdexcept>

#include "util/value.hpp"

namespace canary {

// It gives the line of each dotted key, such as "pipelines.rot.sinks.0".
using KeyLines = std::map<std::string, int>;

struct TomlError : std::runtime_error {
  TomlError(const std::string& what, int at) : std::runtime_error(what), line(at) {}
  int line;
};

// Tables come out in name order. It throws TomlError.
Value parse_toml(std::string_view text, KeyLines* lines = nullptr);

inline std::string dotted(std::string_view parent, std::string_view key) {
  return std::string(parent).append(parent.empty() ? "" : ".").append(key);
}

}  // namespace canary

#pragma once

#include "util/json.hpp"

namespace canary {

// A path from the user's command line, on its way to a worker. It may not be UTF-8, which JSON must be.
struct FileName {
  std::string path;

  Value save() const {
    if (is_utf8(path)) return path;
    Value bytes;
    for (const char byte : path) bytes.push(byte);
    return bytes;
  }

  void load(const Value& value) {
    path = value.text();
    for (const auto& [_, byte] : value) path += static_cast<char>(byte.integer());
  }
};

}  // namespace canary

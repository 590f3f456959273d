#pragma once

#include "os/files.hpp"
#include "util/encoding.hpp"

namespace canary {

// Every text file of the user's is read through this. It gives nothing for an absent file, and throws for one
// that cannot be read or has more than `limit` bytes.
inline std::optional<std::string> read_text(const std::string& path, size_t limit) {
  auto bytes = os::read_file(path, limit);
  return bytes ? std::optional(as_text(std::move(*bytes))) : std::nullopt;
}

}  // namespace canary

// A pack's canary.toml. It may add detectors, rules and sinks of its own, and nothing else.
#pragma once

#include "config/toml.hpp"

namespace canary {

struct PackFile {
  // It throws a Refusal if the file is broken, or asks for more than a pack may.
  explicit PackFile(std::string file);

  const Value& operator[](std::string_view key) const { return content[key]; }

  std::string path;
  KeyLines lines;
  Value content;
};

// A pack, a detector or a sink may have such a name.
bool is_plain_name(std::string_view name);

bool is_commit(std::string_view id);

// It tells whether this is [detectors.rules], whose rules a pack may add although the plugin is canary's.
bool holds_rules(std::string_view name, const Value& table);

}  // namespace canary

// The rules that a project's config adds need no trust. This parts them from the rest of it, which does.
#pragma once

#include "config/config.hpp"

namespace canary {

struct PlainRules {
  Value rules = Value::table();
  std::map<std::string, Place> places;  // Each key starts with a rule's name, as in "no_npm.says".
  Value tests;
  KeyLines lines;
  std::string other_key;  // This dotted key is the first that does more than add rules.
  int other_line = 1;

  std::string slip = {};  // If that key or its preset looks misspelt, this says what was meant.

  std::string what_needs_trust() const;
};

// `bases` are the presets that the config has already, and `file` holds the text. It throws TomlError.
PlainRules read_plain_rules(std::string_view text, const Place& file, const std::vector<std::string>& bases);

}  // namespace canary

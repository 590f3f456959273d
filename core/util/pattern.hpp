// PCRE2 patterns, with limits that keep any pattern from stalling a hook.
#pragma once

#include "util/value.hpp"

namespace canary {

// It says why `pattern` does not compile, or gives "".
std::string pattern_problem(const std::string& pattern);

// It gives the first match and its groups as a list, or null. It throws if the pattern is bad or too costly.
// PCRE2 counts the cost afresh at each place in the text, so a pattern of the user's also needs `timeout_ms`.
Value first_match(const std::string& pattern, std::string_view text, std::optional<int64_t> timeout_ms = {});

inline bool matches(const std::string& pattern, std::string_view text) {
  return !first_match(pattern, text).null();
}

// A part of a text, in bytes.
struct Span {
  size_t start;
  size_t end;

  std::string_view in(std::string_view text) const { return text.substr(start, end - start); }
  bool operator==(const Span&) const = default;
};

// It gives the place of each match that is not empty, in order. It throws as first_match() does, and for a
// text that is not UTF-8.
std::vector<Span> all_matches(const std::string& pattern, std::string_view text,
                              std::optional<int64_t> timeout_ms = {});

}  // namespace canary

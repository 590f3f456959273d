// The host's text helpers, on top of those it shares with plugins.
#pragma once

#include <canary/sdk/text.hpp>

#include "util/value.hpp"

namespace canary::text {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::string out;
  (out.append(parts), ...);
  return out;
}

// A file as editors save it (UTF-8 or UTF-16, with or without a byte order mark) as plain UTF-8.
std::string decode(std::string_view bytes);
bool is_utf16(std::string_view bytes);
std::string mended(std::string_view bytes);  // with U+FFFD for what is not UTF-8

// The columns that a terminal gives a character: two for East Asian scripts and emoji.
size_t width(char32_t code);

// 124000 as "124,000".
std::string grouped(int64_t number);

// The texts of a list, or the keys of a table: "a, b, c".
std::string listed(const Value& names);

// Replaces each $name that `fields` has. What it puts in is not looked at again.
std::string expand(std::string_view pattern, const Value& fields);

// Milliseconds since 1970 of "2026-12-25T08:27:00.993Z"; 0 for any other form.
int64_t parse_time(std::string_view timestamp);

}  // namespace canary::text

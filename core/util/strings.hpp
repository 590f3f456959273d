// The host's text helpers, on top of those that it shares with plugins.
#pragma once

#include <canary/sdk/text.hpp>
#include <canary/sdk/words.hpp>

#include "util/format.hpp"
#include "util/value.hpp"

namespace canary::text {

// It puts U+FFFD in place of each byte that is not UTF-8.
std::string mended(std::string_view bytes);

// It is clip() for a huge text: it counts bytes, and so does not read the part that it leaves out.
std::string within_bytes(std::string_view text, size_t limit);

// It gives the number of columns that a terminal takes for the text.
size_t width(std::string_view line);

// It writes the texts of a list, or the keys of a table, as "a, b, c".
std::string listed(const Value& names);

// It replaces each $name that `fields` has. What it puts in is not looked at again.
std::string expand(std::string_view pattern, const Value& fields);

// It reads "2026-12-25T08:27:00.993Z" as milliseconds since 1970, and any other form as 0.
int64_t parse_time(std::string_view timestamp);

}  // namespace canary::text

#pragma once

#include <optional>
#include <span>

#include "util/value.hpp"

namespace canary {

// How far the JSON reader may look past the end of its text.
inline constexpr size_t json_padding = 64;

bool is_utf8(std::string_view bytes);

// A JSON object or array. Bad UTF-8 and lone surrogates read as U+FFFD. With `keys`, the object's other
// members are stepped over, which is much faster and checks them only for balance.
std::optional<Value> parse_json(std::string_view text, std::span<const std::string_view> keys = {});

// Always valid JSON in valid UTF-8. On one line, unless an `indent` is given.
std::string to_json(const Value& value, std::string_view indent = {});

}  // namespace canary

#pragma once

#include <optional>
#include <span>

#include "util/value.hpp"

namespace canary {

bool is_utf8(std::string_view bytes);

// It reads a JSON object or array. Bad UTF-8 and lone surrogates read as U+FFFD. With `keys`, it steps over
// the object's other members, and checks them only for balanced brackets.
std::optional<Value> parse_json(std::string_view text, std::span<const std::string_view> keys = {});

// The result is always valid JSON in valid UTF-8. It is one line, unless an `indent` is given.
std::string to_json(const Value& value, std::string_view indent = {});

}  // namespace canary

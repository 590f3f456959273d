#include "config/toml_writing.hpp"

#include <algorithm>

#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary {

std::string toml_key(const std::string& name) {
  const auto is_bare = [](char c) { return text::is_word(c) || c == '_' || c == '-'; };
  return !name.empty() && std::ranges::all_of(name, is_bare) ? name : toml_value(name);
}

std::string toml_value(const Value& value) {
  if (value.is_list() || value.is_table()) {
    std::string items;
    for (const auto& [key, item] : value)
      items +=
          (items.empty() ? "" : ", ") + (value.is_table() ? toml_key(key) + " = " : "") + toml_value(item);
    return value.is_list() ? "[" + items + "]" : "{ " + items + " }";
  }
  // A pattern is easier to read in single quotes, where a backslash is itself.
  const std::string& words = value.text();
  const bool is_plain = words == text::printable(words) && words.find_first_of("'\n") == std::string::npos;
  if (is_plain && words.find_first_of("\\\"") != std::string::npos) return "'" + words + "'";
  // TOML reads any text as JSON writes it, but for this one character.
  return text::replace(to_json(value), "\x7F", "\\u007F");
}

}  // namespace canary

// A plugin can keep its patterns as named data, in TOML files in its folder `tables`. canary_add_plugin turns
// the rows [[pattern]] of tables/NAME.toml into the array `pattern_table`, in the file <tables/NAME.inc>.
#pragma once

#include <algorithm>
#include <canary/sdk/text.hpp>
#include <map>
#include <span>
#include <stdexcept>

namespace canary::tables {

// It is in PCRE2's extended syntax, where white space means nothing, and may use another row as <id>.
struct Pattern {
  std::string_view id;
  std::string_view pattern;
};

class Patterns {
 public:
  explicit Patterns(std::span<const Pattern> rows) noexcept : rows_(rows) {}

  // Returns the row of this name, ready to be matched. The name must be a literal.
  const std::string& operator[](std::string_view id) const { return spelt_out(row(id)); }

  // Does the same for a pattern from other rows of the table.
  const std::string& spelt_out(std::string_view pattern) const {
    const auto [known, is_new] = known_.try_emplace(pattern.data());
    if (is_new) known->second = "(?x)" + with_parts(pattern);
    return known->second;
  }

 private:
  std::string_view row(std::string_view id) const {
    const auto found = std::ranges::find(rows_, id, &Pattern::id);
    if (found == rows_.end()) throw std::runtime_error("the table has no pattern " + std::string(id));
    return found->pattern;
  }

  std::string with_parts(std::string_view rest) const {
    std::string whole;
    for (size_t at = rest.find('<'); at != std::string_view::npos; at = rest.find('<')) {
      const size_t end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", at + 1);
      const bool is_part = end > at + 1 && end < rest.size() && rest[end] == '>';
      whole.append(rest.substr(0, is_part ? at : at + 1));
      if (is_part) whole.append("(?:").append(with_parts(row(rest.substr(at + 1, end - at - 1)))).append(")");
      rest.remove_prefix(is_part ? end + 1 : at + 1);
    }
    return whole.append(rest);
  }

  std::span<const Pattern> rows_;
  mutable std::map<const char*, std::string> known_;
};

}  // namespace canary::tables

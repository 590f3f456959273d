// Matches a name against a glob, as git and the shell do.
#pragma once

#include <canary/sdk/text.hpp>
#include <string_view>

namespace canary::detail {

// Tells whether a character is in a set such as "a-z_" or "!0-9".
inline bool is_in_set(char32_t letter, std::string_view set) {
  const bool negated = set.starts_with('!') || set.starts_with('^');
  if (negated) set.remove_prefix(1);
  while (!set.empty()) {
    const char32_t first = text::take(set);
    const bool is_range = set.size() > 1 && set.front() == '-';
    if (is_range) set.remove_prefix(1);
    const char32_t last = is_range ? text::take(set) : first;
    if (letter >= first && letter <= last) return !negated;
  }
  return negated;
}

// Removes the first item of a glob and the first character of a name, and tells whether they agree.
inline bool take_letter(std::string_view& glob, std::string_view& name) {
  const char32_t letter = text::take(name);
  const char32_t wanted = text::take(glob);
  if (wanted == '\\' && !glob.empty()) return text::take(glob) == letter;
  const size_t end = wanted == '[' ? glob.find(']', 1) : std::string_view::npos;
  if (end == std::string_view::npos) return wanted == '?' || wanted == letter;
  const std::string_view set = glob.substr(0, end);
  glob.remove_prefix(end + 1);
  return is_in_set(letter, set);
}

}  // namespace canary::detail

namespace canary::text {

// Matches a whole name against a glob with *, ? and [ ]. Only the latest * is ever retried, so it is quick.
inline bool fits_glob(std::string_view glob, std::string_view name) {
  std::string_view after_star;
  std::string_view not_in_star;
  while (!name.empty()) {
    if (glob.starts_with('*')) {
      glob.remove_prefix(1);
      after_star = glob;
      not_in_star = name;
    } else if (glob.empty() || !detail::take_letter(glob, name)) {
      if (not_in_star.empty()) return false;
      text::take(not_in_star);
      glob = after_star;
      name = not_in_star;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace canary::text

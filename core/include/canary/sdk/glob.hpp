// Matches a name against a glob, as git and the shell do.
#pragma once

#include <canary/sdk/text.hpp>
#include <canary/sdk/words.hpp>
#include <optional>
#include <string_view>

namespace canary::detail {

inline bool is_in_class(char32_t letter, std::string_view name) {
  const bool digit = letter >= '0' && letter <= '9';
  const bool upper = letter >= 'A' && letter <= 'Z';
  const bool lower = letter >= 'a' && letter <= 'z';
  const bool hex = digit || ((letter | 32U) >= 'a' && (letter | 32U) <= 'f');
  const bool visible = letter > ' ' && letter <= '~';
  return (digit && text::is_among(name, "digit alnum")) ||
         (upper && text::is_among(name, "upper alpha alnum")) ||
         (lower && text::is_among(name, "lower alpha alnum")) || (hex && name == "xdigit") ||
         (visible && text::is_among(name, "graph print")) ||
         (visible && !digit && !upper && !lower && name == "punct") ||
         (letter == ' ' && text::is_among(name, "space blank print"));
}

// Removes a set such as "a-z_]" or "![:digit:]]" from a glob, and tells whether the character is in it. For a
// set without an end, it returns nothing.
inline std::optional<bool> take_set(std::string_view& glob, char32_t letter) {
  std::string_view set = glob;
  const bool negated = set.starts_with('!') || set.starts_with('^');
  if (negated) set.remove_prefix(1);
  const auto take_member = [&set] {
    if (set.size() > 1 && set.front() == '\\') set.remove_prefix(1);
    return text::take(set);
  };
  bool found = false;
  for (bool is_first = true; !set.empty() && (is_first || set.front() != ']'); is_first = false) {
    if (const size_t end = set.starts_with("[:") ? set.find(":]", 2) : std::string_view::npos;
        end != std::string_view::npos) {
      found = found || is_in_class(letter, set.substr(2, end - 2));
      set.remove_prefix(end + 2);
      continue;
    }
    const char32_t first = take_member();
    const bool is_range = set.size() > 1 && set[0] == '-' && set[1] != ']';
    if (is_range) set.remove_prefix(1);
    const char32_t last = is_range ? take_member() : first;
    found = found || letter == first || (letter >= first && letter <= last);
  }
  if (set.empty()) return std::nullopt;
  glob = set.substr(1);
  return found != negated;
}

// Removes the first item of a glob and the first character of a name, and tells whether they agree.
inline bool take_letter(std::string_view& glob, std::string_view& name) {
  const char32_t letter = text::take(name);
  const char32_t wanted = text::take(glob);
  if (wanted == '\\' && !glob.empty()) return text::take(glob) == letter;
  const std::optional<bool> is_in_set = wanted == '[' ? take_set(glob, letter) : std::nullopt;
  return is_in_set.value_or(wanted == '?' || wanted == letter);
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

// Matches the names of a path against a glob for each. "**" stands for any number of them, and so does what
// comes before globs that are not `anchored`. Item n of the result tells whether the first n names fit.
inline std::vector<uint8_t> fitting_depths(const std::vector<std::string_view>& globs,
                                           const std::vector<std::string_view>& names, bool anchored) {
  std::vector<uint8_t> reached(names.size() + 1, anchored ? 0 : 1);
  reached[0] = 1;
  for (const std::string_view glob : globs) {
    std::vector<uint8_t> next(reached.size(), 0);
    for (size_t n = 0; n < reached.size(); ++n) {
      const bool fits = glob == "**" ? reached[n] != 0 || (n > 0 && next[n - 1] != 0)
                                     : n > 0 && reached[n - 1] != 0 && fits_glob(glob, names[n - 1]);
      next[n] = fits ? 1 : 0;
    }
    reached = std::move(next);
  }
  return reached;
}

}  // namespace canary::text

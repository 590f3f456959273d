// Splits a text into parts, and quotes it in a message.
#pragma once

#include <algorithm>
#include <canary/sdk/text.hpp>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace canary::text {

// Returns the parts between any of the separators, without the empty ones.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t\n") {
  std::vector<std::string_view> parts;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

inline std::string join(const auto& parts, std::string_view between) {
  std::string all;
  for (const auto& part : parts) all.append(all.empty() ? "" : between).append(part);
  return all;
}

// Tells whether a word is in a list that has spaces between its words.
inline bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || contains(word, " ")) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

template <class Parts = std::initializer_list<std::string_view>>
bool contains_any(std::string_view text, const Parts& parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

inline std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find_first_of("\r\n"));
}

// Makes a text fit to be quoted within one line: each run of white space becomes a space, and it is clipped.
inline std::string one_line(std::string_view text, size_t limit) {
  return clip(join(split(trim(text), " \t\r\n"), " "), limit);
}

}  // namespace canary::text

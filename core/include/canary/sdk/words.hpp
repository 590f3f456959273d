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
  if (word.empty() || !contains(list, word) || contains(word, " ")) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    const auto is_gap = [](char c) { return c == ' ' || c == '\n'; };
    if ((at == 0 || is_gap(list[at - 1])) && (end == list.size() || is_gap(list[end]))) return true;
  }
  return false;
}

template <class Parts = std::initializer_list<std::string_view>>
bool contains_any(std::string_view text, const Parts& parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

// Does the same for parts that have "|" between them, as a table's hints do.
inline bool contains_one_of(std::string_view text, std::string_view parts) {
  for (size_t start = 0, end = 0; start < parts.size(); start = end + 1) {
    end = std::min(parts.find('|', start), parts.size());
    if (contains(text, parts.substr(start, end - start))) return true;
  }
  return false;
}

// Removes a terminal's colours and carriage returns from a program's output.
inline std::string without_colours(std::string_view output) {
  std::string kept;
  for (size_t at = output.find('\x1b'); at != std::string_view::npos; at = output.find('\x1b')) {
    kept.append(output.substr(0, at));
    output.remove_prefix(std::min(output.find_first_of("mGHJKhl\n", at), output.size() - 1) + 1);
  }
  return replace(kept.append(output), "\r", "");
}

inline std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find_first_of("\r\n"));
}

// Makes a text fit to be quoted within one line: each run of white space becomes a space, and it is clipped.
inline std::string one_line(std::string_view text, size_t limit) {
  return clip(join(split(trim(text), " \t\r\n"), " "), limit);
}

// Returns the words of a line of Markdown, which stay the same when its list is indented or numbered anew.
inline std::string without_bullet(std::string_view line) {
  auto words = split(trim(line), " \t\r");
  if (!words.empty() && words.front().find_first_not_of("-*+>0123456789.)") == std::string_view::npos)
    words.erase(words.begin());
  return join(words, " ");
}

}  // namespace canary::text

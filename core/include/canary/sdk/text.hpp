// These functions work on UTF-8 text. They need neither the host nor any library.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace canary::text {

// This character stands in for one that is invalid or unsafe.
inline constexpr char32_t replacement = 0xFFFD;

// Removes the first character from a text that is not empty, and returns it. A bad byte reads as U+FFFD.
inline char32_t take(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const size_t more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < more) return replacement;
  char32_t code = lead & (0x3FU >> more);
  for (const char byte : text.substr(0, more)) {
    if ((byte & 0xC0) != 0x80) return replacement;
    code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  // UTF-8 forbids a longer form than is needed, a code beyond Unicode, and a surrogate.
  constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
  if (code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return replacement;
  text.remove_prefix(more);
  return code;
}

// Adds a character to the end of a text.
inline void put(std::string& text, char32_t code) {
  const unsigned more = code >= 0x10000 ? 3 : code >= 0x800 ? 2 : code >= 0x80 ? 1 : 0;
  constexpr std::array<char32_t, 4> lead{0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead[more] | code >> 6 * more);
  for (unsigned i = more; i-- > 0;) text += static_cast<char>(0x80U | (code >> 6 * i & 0x3FU));
}

// Returns the text without white space at either end. In common cases it agrees with JavaScript's trim().
inline std::string_view trim(std::string_view text) {
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  if (text.empty() || (is_visible(text.front()) && is_visible(text.back()))) return text;

  constexpr std::array<std::string_view, 9> spaces{" ",  "\n",     "\r",     "\t",    "\f",
                                                   "\v", "\u00A0", "\u3000", "\uFEFF"};
  size_t before = 0;
  while (text.size() != before) {
    before = text.size();
    for (const auto space : spaces) {
      while (text.starts_with(space)) text.remove_prefix(space.size());
      while (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

// Tells whether `part` occurs in the text.
inline bool contains(std::string_view text, std::string_view part) {
  if (part.size() > text.size() || part.empty()) return part.empty();
  // The search stops at each place that has one chosen letter of the part, so that must not be a common one.
  const auto is_common = [](char c) {
    return c == ' ' || c == 'e' || c == 't' || c == 'a' || c == 'o' || c == 'i' || c == 'n' || c == 's' ||
           c == 'r' || c == 'c';
  };
  size_t rare = 0;
  while (rare + 1 < part.size() && is_common(part[rare])) ++rare;
  const std::string_view reach = text.substr(rare, text.size() - part.size() + 1);
  for (size_t at = reach.find(part[rare]); at != std::string_view::npos;
       at = reach.find(part[rare], at + 1)) {
    if (text[at] == part.front() && text[at + part.size() - 1] == part.back() &&
        text.substr(at, part.size()) == part)
      return true;
  }
  return false;
}

// Tells whether a character is an ASCII letter or digit.
inline bool is_word(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Returns the text with its ASCII letters in lower case.
inline std::string lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return out;
}

// Returns the text with every `from` replaced by `to`. An empty `from` changes nothing.
inline std::string replace(std::string_view text, std::string_view from, std::string_view to) {
  if (from.empty()) return std::string(text);
  std::string out;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

// Makes a text safe for a terminal. The result is valid UTF-8, has no control character but newline and tab,
// and cannot change the direction of writing.
inline std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char32_t code = take(text);
    const bool control = (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0) ||
                         (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (code != '\r') put(out, control ? replacement : code);
  }
  return out;
}

// Removes the first character from a text that is not empty, and returns its size in UTF-16 units.
inline size_t take_units(std::string_view& text) {
  return take(text) >= 0x10000 ? 2 : 1;
}

// Returns the length in UTF-16 units, which is how the client counts characters.
inline size_t length(std::string_view text) {
  size_t units = 0;
  while (!text.empty()) units += take_units(text);
  return units;
}

// Returns the longest start of the text whose length() is at most `limit`.
inline std::string_view head(std::string_view text, size_t limit) {
  std::string_view rest = text;
  size_t units = 0;
  while (!rest.empty()) {
    const size_t taken = text.size() - rest.size();
    units += take_units(rest);
    if (units > limit) return text.substr(0, taken);
  }
  return text;
}

// Shortens a text to a length() of at most `limit` by cutting out its middle. Both ends stay, because a
// request often ends in its point, and a reply in its fault. Below a limit of 20, only the start stays.
inline std::string clip(std::string_view text, size_t limit) {
  constexpr std::string_view gap = " […] ";
  if (text.size() <= limit) return std::string(text);
  const size_t units = length(text);
  if (units <= limit || limit < 20) return std::string(head(text, limit));
  const size_t half = (limit - length(gap) - 1) / 2;
  return std::string(head(text, half)).append(gap).append(text.substr(head(text, units - half).size()));
}

// Escapes a text for use between the tags of XML or HTML.
inline std::string escape_markup(std::string_view text) {
  return replace(replace(replace(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

// Quotes a text so that a POSIX shell reads it as one word.
inline std::string shell_quote(std::string_view word) {
  const auto plain = [](char c) { return is_word(c) || contains("/._-+", {&c, 1}); };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return "'" + replace(word, "'", "'\\''") + "'";
}

// Returns the nearest whole number, or 0 for a huge number or NaN. Unlike std::llround, it needs no library.
inline int64_t rounded(double number) {
  const double shifted = number < 0 ? number - 0.5 : number + 0.5;
  return shifted > -4.5e18 && shifted < 4.5e18 ? static_cast<int64_t>(shifted) : 0;
}

// Writes a number of milliseconds in a form such as "40s", "45m", "1h23m" or "3d4h".
inline std::string duration(int64_t time) {
  const int64_t minutes = std::max<int64_t>(time, 0) / 60'000;
  if (minutes == 0) return std::to_string(std::max<int64_t>(time, 0) / 1000) + "s";
  if (minutes < 60) return std::to_string(minutes) + "m";
  const int64_t hours = minutes / 60;
  if (hours < 48) {
    return std::to_string(hours) + (minutes % 60 < 10 ? "h0" : "h") + std::to_string(minutes % 60) + "m";
  }
  return std::to_string(hours / 24) + "d" + std::to_string(hours % 24) + "h";
}

// Returns a hash that is the same in every release, so it can be stored. It is not a cryptographic hash.
inline int64_t fingerprint(std::string_view text) {
  constexpr uint64_t multiplier = 0x9E3779B97F4A7C15;
  const auto mix = [](uint64_t hash, uint64_t word) { return std::rotl((hash ^ word) * multiplier, 29); };
  // A word is the next eight bytes, lowest first. The last one is padded with zeros.
  const auto take_word = [&text] {
    static_assert(std::endian::native == std::endian::little);
    std::array<char, 8> bytes{};
    text.remove_prefix(text.copy(bytes.data(), bytes.size()));
    return std::bit_cast<uint64_t>(bytes);
  };

  uint64_t hash = 0xCBF29CE484222325 + text.size();
  // A long text is first mixed into four separate hashes. Stored fingerprints depend on this step.
  if (text.size() > 1024) {
    std::array<uint64_t, 4> lanes{};
    while (text.size() >= 32) {
      for (uint64_t& lane : lanes) lane = mix(lane, take_word());
    }
    for (const uint64_t lane : lanes) hash = mix(hash, lane);
  }
  while (!text.empty()) hash = mix(hash, take_word());
  // Only 48 bits are kept, because any JSON reader can hold that many exactly.
  return static_cast<int64_t>(hash * multiplier >> 16U);
}

// Returns the start of a session's id, which is enough to find it again. A UUID of version 7 starts with the
// time, so there it takes more to tell two sessions apart.
inline std::string_view short_id(std::string_view id) {
  return id.substr(0, id.size() == 36 && id[14] == '7' ? 13 : 8);
}

}  // namespace canary::text

// UTF-8 helpers. They need no host, which uses them too.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace canary::text {

inline constexpr char32_t replacement = 0xFFFD;

// Takes one character off the front of a non-empty text. A bad byte reads as U+FFFD.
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
  constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
  if (code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return replacement;
  text.remove_prefix(more);
  return code;
}

inline void put(std::string& text, char32_t code) {
  const unsigned more = code >= 0x10000 ? 3 : code >= 0x800 ? 2 : code >= 0x80 ? 1 : 0;
  constexpr std::array<char32_t, 4> lead{0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead[more] | code >> 6 * more);
  for (unsigned i = more; i-- > 0;) text += static_cast<char>(0x80U | (code >> 6 * i & 0x3FU));
}

// Without white space at either end, as JavaScript's trim() sees it in the common cases.
inline std::string_view trim(std::string_view text) {
  constexpr std::array<std::string_view, 9> spaces{" ",  "\n",     "\r",     "\t",    "\f",
                                                   "\v", "\u00A0", "\u3000", "\uFEFF"};
  const auto is_plain = [](char c) { return c > ' ' && c < '\x7F'; };
  for (size_t before = 0;
       before != text.size() && !text.empty() && !(is_plain(text.front()) && is_plain(text.back()));) {
    before = text.size();
    for (const auto space : spaces) {
      while (text.starts_with(space)) text.remove_prefix(space.size());
      while (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_word(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

inline std::string lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return out;
}

inline std::string replace(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

// Safe for a terminal: valid UTF-8 with no control character but newline and tab, and no bidi override.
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

// Takes a character off the front, and gives its size in UTF-16 units.
inline size_t take_units(std::string_view& text) {
  return take(text) >= 0x10000 ? 2 : 1;
}

// Takes ASCII off the front, eight bytes at a time and at most `most`, and gives how much.
inline size_t take_plain(std::string_view& text, size_t most) {
  size_t size = 0;
  for (uint64_t word = 0; size + 8 <= std::min(text.size(), most); size += 8) {
    std::memcpy(&word, &text[size], 8);
    if ((word & 0x8080808080808080) != 0) break;
  }
  text.remove_prefix(size);
  return size;
}

// In UTF-16 units, which is how the client counts characters.
inline size_t length(std::string_view text) {
  size_t units = take_plain(text, text.size());
  while (!text.empty()) {
    units += take_units(text);
    units += take_plain(text, text.size());
  }
  return units;
}

// The longest start of `text` whose length() is at most `limit`.
inline std::string_view head(std::string_view text, size_t limit) {
  std::string_view rest = text;
  for (size_t units = take_plain(rest, limit); !rest.empty(); units += take_plain(rest, limit - units)) {
    const size_t taken = text.size() - rest.size();
    units += take_units(rest);
    if (units > limit) return text.substr(0, taken);
  }
  return text;
}

// At most `limit` long. Both ends stay: a request often ends in its point, and a reply in its fault.
inline std::string clip(std::string_view text, size_t limit) {
  constexpr std::string_view gap = " […] ";
  if (text.size() <= limit) return std::string(text);
  const size_t units = length(text);
  if (units <= limit || limit < 20) return std::string(head(text, limit));
  const size_t half = (limit - length(gap) - 1) / 2;
  return std::string(head(text, half)).append(gap).append(text.substr(head(text, units - half).size()));
}

// For the text between the tags of XML or HTML.
inline std::string escape_markup(std::string_view text) {
  return replace(replace(replace(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

// One word for a POSIX shell.
inline std::string shell_quote(std::string_view word) {
  const auto plain = [](char c) { return is_word(c) || contains("/._-+", {&c, 1}); };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return "'" + replace(word, "'", "'\\''") + "'";
}

// The nearest whole number. std::lround would have every start load the maths library.
inline int64_t rounded(double number) {
  const double twice = 2 * number + (number < 0 ? -1 : 1);
  return twice > -9e18 && twice < 9e18 ? static_cast<int64_t>(twice) / 2 : 0;
}

// Milliseconds as "40s", "45m", "1h23m" or "3d4h".
inline std::string duration(int64_t time) {
  const int64_t minutes = std::max<int64_t>(time, 0) / 60'000;
  if (minutes == 0) return std::to_string(std::max<int64_t>(time, 0) / 1000) + "s";
  if (minutes < 60) return std::to_string(minutes) + "m";
  const int64_t hours = minutes / 60;
  if (hours < 48)
    return std::to_string(hours) + (minutes % 60 < 10 ? "h0" : "h") + std::to_string(minutes % 60) + "m";
  return std::to_string(hours / 24) + "d" + std::to_string(hours % 24) + "h";
}

// The same in every release, so it can be stored. It is not a cryptographic hash.
inline int64_t fingerprint(std::string_view text) {
  static_assert(std::endian::native == std::endian::little);
  const auto mix = [](uint64_t& hash, uint64_t word) {
    hash = std::rotl((hash ^ word) * 0x9E3779B97F4A7C15, 29);
  };
  const auto word_at = [&](size_t at) {
    uint64_t word = 0;
    std::memcpy(&word, &text[at], 8);
    return word;
  };
  uint64_t hash = 0xCBF29CE484222325 + text.size();
  size_t at = 0;
  if (text.size() > 1024) {  // four words at a time, which a processor mixes side by side
    std::array<uint64_t, 4> lanes{};
    for (; at + 32 <= text.size(); at += 32) {
      for (size_t lane = 0; lane < 4; ++lane) mix(lanes[lane], word_at(at + 8 * lane));
    }
    for (const uint64_t lane : lanes) mix(hash, lane);
  }
  for (; at + 8 <= text.size(); at += 8) mix(hash, word_at(at));
  if (const size_t left = text.size() - at; left > 0) {
    uint64_t word = at > 0 ? word_at(text.size() - 8) >> (64 - 8 * left) : 0;
    for (size_t i = at > 0 ? 0 : left; i-- > 0;) word = word << 8U | static_cast<unsigned char>(text[i]);
    mix(hash, word);
  }
  return static_cast<int64_t>(hash * 0x9E3779B97F4A7C15 >> 16U);  // 48 bits survive any JSON reader
}

}  // namespace canary::text

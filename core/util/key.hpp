// Comparisons of short texts, of which a scan makes millions. Inlined, a literal costs an instruction or two.
#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace canary {

[[gnu::always_inline]] inline bool same(std::string_view text, std::string_view other) {
  const size_t size = other.size();
  if (text.size() != size) return false;
  if (__builtin_constant_p(size)) return size == 0 || std::memcmp(text.data(), other.data(), size) == 0;
  if (size < 4)
    return size == 0 ||
           (text[0] == other[0] && text[size / 2] == other[size / 2] && text.back() == other.back());
  const auto differs = [&](size_t at) {
    uint32_t mine = 0;
    uint32_t theirs = 0;
    std::memcpy(&mine, &text[at], 4);
    std::memcpy(&theirs, &other[at], 4);
    return mine ^ theirs;
  };
  // Four words that overlap cover up to 16 bytes, with no branch to guess.
  const size_t step = size < 8 ? 0 : 4;
  uint32_t difference = differs(0) | differs(step) | differs(size - 4 - step) | differs(size - 4);
  for (size_t at = 8; at + 8 < size; at += 4) difference |= differs(at);
  return difference == 0;
}

// The key of a table's member.
struct Key {
  static constexpr size_t buckets = 32;

  template <std::convertible_to<std::string_view> Text>
  [[gnu::always_inline]] Key(const Text& key) : text(key) {
    const auto byte = [&](size_t at) -> size_t { return static_cast<unsigned char>(text[at]); };
    if (!text.empty()) bucket = (text.size() * 5 + byte(0) * 3 + byte(text.size() - 1)) % buckets;
  }

  std::string_view text;
  size_t bucket = 0;
};

}  // namespace canary

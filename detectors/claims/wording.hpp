// Applies the patterns in the folder `tables`.
#pragma once

#include <canary/sdk.hpp>

namespace claims {

using canary::View;
using canary::tables::Pattern;
namespace text = canary::text;

namespace en {
#include <tables/en.inc>
}
namespace zh {
#include <tables/zh.inc>
}
namespace source {
#include <tables/code.inc>
}

inline const canary::tables::Patterns english(en::pattern_table);
inline const canary::tables::Patterns chinese(zh::pattern_table);
inline const canary::tables::Patterns code(source::pattern_table);

// A reply may mix the two languages.
inline bool has(std::string_view id, std::string_view words) {
  const bool is_ascii =
      std::ranges::all_of(words, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
  return canary::matches(english[id], words) || (!is_ascii && canary::matches(chinese[id], words));
}

}  // namespace claims

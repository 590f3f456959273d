#pragma once

#include <algorithm>

#include "util/strings.hpp"

namespace canary {

// It tells whether the id of a session or an agent is safe to use as a file name.
inline bool is_id(std::string_view text) {
  return !text.empty() && text.size() <= 100 && text.front() != '-' &&
         std::ranges::all_of(text, [](char c) { return text::is_word(c) || c == '-' || c == '_'; });
}

// Every client names its sessions like this, and hardly any person names a file so.
inline bool is_uuid(std::string_view text) {
  return text.size() == 36 && std::ranges::count(text, '-') == 4 &&
         text.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
}

}  // namespace canary

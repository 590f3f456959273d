// Text as editors save it.
#pragma once

#include <string>

namespace canary {

// It gives UTF-8 without a byte order mark, whether the bytes are UTF-8 or UTF-16.
std::string as_text(std::string bytes);

bool is_utf16(std::string_view bytes);

}  // namespace canary

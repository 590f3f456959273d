// Agent programs write other files too, which a user may take for a transcript.
#pragma once

#include <string>
#include <string_view>

#include "util/value.hpp"

namespace canary {

// It names a format that canary does not read and says what to do, or gives "". `first` is the file's first
// JSON value, and `start` has its first bytes.
std::string unread_format(const Value& first, std::string_view start);

}  // namespace canary

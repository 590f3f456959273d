#pragma once

#include <fmt/core.h>

#include <string>

namespace canary::text {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

// This is fmt::format, which would take three seconds to compile in every file that called it directly.
template <class... Arguments>
std::string format(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return format_arguments(pattern, fmt::make_format_args(arguments...));
}

// It writes 124000 as "124,000".
std::string grouped(int64_t number);

}  // namespace canary::text

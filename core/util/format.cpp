#include "util/format.hpp"

#include <fmt/format.h>

namespace canary::text {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

// Older versions of fmt group the digits only of an unsigned number.
std::string grouped(int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  return fmt::format("{}{}", number < 0 ? "-" : "", fmt::group_digits(number < 0 ? -bits : bits));
}

}  // namespace canary::text

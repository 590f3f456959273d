#include "os/process.hpp"

#include "util/strings.hpp"

namespace canary::os {

std::string Exit::explained() const {
  // A program that tries again says the same each time.
  const std::string_view all = text::trim(errors);
  const std::string_view last = all.substr(all.rfind('\n') + 1);
  return all.empty() ? failure
                     : failure + ": " + text::clip(all.starts_with(last.substr(0, 20)) ? last : all, 300);
}

}  // namespace canary::os

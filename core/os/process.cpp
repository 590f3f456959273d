#include "os/process.hpp"

#include "util/strings.hpp"

namespace canary::os {

int64_t ancestor_named(std::string_view words) {
  constexpr int most_steps = 6;
  auto child = process_info(own_number());
  for (int step = 0; child && step < most_steps; ++step) {
    const int64_t process = child->parent;
    child = process_info(process);
    for (const std::string_view word : text::split(words)) {
      if (child && text::contains(child->name, word)) return process;
    }
  }
  return 0;
}

std::string Exit::explained() const {
  // A program that tries again says the same each time.
  const std::string_view all = text::trim(errors);
  const std::string_view last = all.substr(all.rfind('\n') + 1);
  return all.empty() ? failure
                     : failure + ": " + text::clip(all.starts_with(last.substr(0, 20)) ? last : all, 300);
}

}  // namespace canary::os

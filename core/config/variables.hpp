// In some keys of the user's config, ${NAME} stands for an environment variable.
#pragma once

#include <stdexcept>
#include <string>

#include "os/system.hpp"
#include "util/format.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {

inline std::vector<Span> variables_in(const std::string& given) {
  return all_matches(R"(\$\{\w+\})", given);
}

// It throws for a variable that is not set, and names the key.
inline std::string with_variables(const std::string& given, const std::string& key) {
  std::string filled = given;
  for (const Span span : variables_in(given)) {
    const std::string name = given.substr(span.start + 2, span.end - span.start - 3);
    if (os::variable(name.c_str()).empty()) {
      throw std::runtime_error(text::format(
          "{} needs the environment variable {}, which is not set; set it where the client starts", key,
          name));
    }
    filled = text::replace(filled, span.in(given), os::variable(name.c_str()));
  }
  return filled;
}

}  // namespace canary

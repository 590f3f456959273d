// Two other forms of the plugins' own descriptions.
#pragma once

#include "util/value.hpp"

namespace canary::cli {

std::string markdown_reference(const Value& plugins);
Value json_schema(const Value& plugins);

// It gives an option's help, with its limits.
std::string explain(const Value& option);

}  // namespace canary::cli

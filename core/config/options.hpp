// Checks a table of the config against a description of its keys (docs/plugin-abi.md).
#pragma once

#include "config/config.hpp"

namespace canary {

// It gives `given` with the defaults filled in. A wrong value becomes a problem, and gives way to its
// default.
Value check_options(const Value& given, const Value& schema, const std::string& key, Config& config);

// It tells whether the result of check_options() has a value for every required key.
bool has_required(const Value& options, const Value& schema);

// It gives the name that was probably meant, if one is close. `names` is a list, or a table whose keys count.
std::optional<std::string> nearest(std::string_view wrong, const Value& names);

// It gives "did you mean "x"?" if a name is close, and else "choose from: x, y".
std::string suggest(std::string_view wrong, const Value& names);

}  // namespace canary

// The lines of an instruction file that demand or forbid something. Not all of them can be checked.
#pragma once

#include <string>
#include <vector>

#include "util/value.hpp"

namespace canary {

// It gives those that none of the `rules` came from. Each rule is as `canary rules --json` prints it.
std::vector<std::string> unchecked_firm_lines(const std::string& path, std::string_view markdown,
                                              const Value& rules);

}  // namespace canary

// Newer models call their tools from a script. Codex 0.144 and 0.145 record only the script and what it
// printed, so its text must tell which commands it ran.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "util/value.hpp"

namespace canary::codex {

// It gives the argument of each call of this tool. That has the keys whose values are written out as a text
// or a number, so it lacks one that the script computes.
std::vector<Value> arguments_in(std::string_view script, std::string_view tool);

// It gives the first patch that is written out in the script, or "".
std::string patch_in(std::string_view script);

}  // namespace canary::codex

#pragma once

#include <string>
#include <vector>

namespace canary::cli {

// It says what is wrong with each handoff whose record cannot be read, and what to do.
std::vector<std::string> handoff_damage();

}  // namespace canary::cli

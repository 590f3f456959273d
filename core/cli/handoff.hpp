#pragma once

#include <string>
#include <vector>

namespace canary::cli {

// For each handoff whose record cannot be read: what is wrong, and the fix.
std::vector<std::string> handoff_damage();

}  // namespace canary::cli

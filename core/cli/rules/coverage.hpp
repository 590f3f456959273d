// Says how far the rules in force agree with the instructions.
#pragma once

#include <string>
#include <vector>

#include "drivers/rules.hpp"

namespace canary::cli {

// It gives "" if every firm line has a rule.
std::string unchecked_lines(const RulesAnswer& answer);
std::vector<std::string> outdated_rules(const RulesAnswer& answer);

}  // namespace canary::cli

// The lines of an instruction file that demand or forbid something. Not all of them can be checked.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace canary::learning {

std::vector<int64_t> firm_lines(std::string_view markdown);

}  // namespace canary::learning

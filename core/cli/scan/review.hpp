// `canary scan --review` first gets the answers that the scan will need.
#pragma once

#include <string>
#include <vector>

#include "drivers/scan/scan.hpp"

namespace canary::cli {

enum class Reviewed : uint8_t { all, some, declined };

// It has `order` bring the detectors their answers.
Reviewed fetch_answers(const std::vector<std::string>& files, ScanOrder& order, bool yes);

}  // namespace canary::cli

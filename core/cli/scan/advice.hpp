#pragma once

#include "cli/scan/report.hpp"

namespace canary::cli {

struct Change {
  int64_t saves = 0;  // It would have saved at most this many tokens.
  std::string action;
  std::string reason;
  bool is_of_cache = false;  // It saves writes to the cache, and no room in the context.
};

// It gives the few changes that would have saved most, and none that would have saved little.
std::vector<Change> changes_for(const Report& report);

}  // namespace canary::cli

// What a session has yet to say, and which problems its user already knows of.
#pragma once

#include <map>

#include "engine/outbox.hpp"
#include "model/problem.hpp"
#include "session/recent.hpp"

namespace canary {

struct Notices {
  Outbox outbox;
  Recent told;
  std::map<std::string, std::string> late_problems;  // These sinks failed after the hook had answered.

  // It puts each problem that is new to the user into the outbox, and gives the texts of those.
  std::vector<std::string> tell(const std::vector<Problem>& problems);
};

}  // namespace canary

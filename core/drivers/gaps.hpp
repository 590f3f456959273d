// Finds what a valid config would still fail to do on this machine, for `canary doctor`. It sends nothing.
#pragma once

#include <canary/sdk/fields.hpp>
#include "worker/job.hpp"

namespace canary {

struct Gap {
  std::string what;
  bool is_fault = false;

  CANARY_FIELDS(what, is_fault)
};

std::vector<Gap> find_gaps();

extern const worker::Job gaps_job;

}  // namespace canary

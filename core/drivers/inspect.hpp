// Checks a config and its plugins, for `canary validate` and `canary doctor`. It changes nothing.
#pragma once

#include <canary/sdk/fields.hpp>
#include "model/problem.hpp"
#include "worker/job.hpp"

namespace canary {

struct Inspection {
  std::string name;  // It says which config this is.
  size_t pipelines = 0;
  size_t instances = 0;
  std::vector<Problem> problems;
  std::vector<Problem> unready;  // These instances cannot work on this machine.
  std::vector<Problem>
      unused;  // These are instances in no pipeline, pipelines with no sinks, and keys that need trust.
  std::vector<std::string> askers = {};  // These detectors ask the model.

  CANARY_FIELDS(name, pipelines, instances, problems, unready, unused, askers)
};

// If `file` is empty, it inspects the config that is in use here.
Inspection inspect_config(const std::string& file);

extern const worker::Job inspect_job;

}  // namespace canary

// Checks a config and its plugins, for `canary validate` and `canary doctor`. It changes nothing.
#pragma once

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

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("pipelines", self.pipelines);
    field("instances", self.instances);
    field("problems", self.problems);
    field("unready", self.unready);
    field("unused", self.unused);
  }
};

// If `file` is empty, it inspects the config that is in use here.
Inspection inspect_config(const std::string& file);

extern const worker::Job inspect_job;

}  // namespace canary

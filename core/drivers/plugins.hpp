// Asks plugins about themselves, outside any session.
#pragma once

#include <canary/sdk/fields.hpp>
#include "worker/job.hpp"

namespace canary {

struct PluginList {
  Value plugins = Value::list();  // Each is what the plugin says of itself, with its `type` and its `path`.
  std::vector<std::string> problems;

  CANARY_FIELDS(plugins, problems)
};

// It lists the plugins that can be named, and those that the config loads by path.
PluginList describe_plugins();

// It gives the result of a detector's `prepare`. It throws if the detector fails.
Value prepare_detector(const std::string& type, const Value& options);

extern const worker::Job describe_job;
extern const worker::Job prepare_job;

}  // namespace canary

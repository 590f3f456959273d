// What the host stores for each instance, from one run to the next.
#pragma once

#include <canary/sdk/fields.hpp>
#include <map>

#include "model/finding.hpp"

namespace canary {

struct PluginMemory {
  Value state;  // It belongs to the plugin.
  std::optional<Health> health;
  Value status;
  std::map<std::string, int64_t> sent;  // For a sink's cooldown, it has the time of each alarm.
  std::optional<int64_t> failed;        // It is the time when a slow sink last failed.

  CANARY_FIELDS(state, health, status, sent, failed)
};

// It is keyed by Instance::key.
using PluginMemories = std::map<std::string, PluginMemory>;

}  // namespace canary

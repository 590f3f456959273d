// The hook driver: one payload goes in, and one answer comes out.
#pragma once

#include <canary/sdk/fields.hpp>
#include "os/system.hpp"
#include "worker/job.hpp"

namespace canary {

struct HookInput {
  std::string client;
  std::string payload;
  bool from_plugin = false;  // The client's canary plugin runs this hook, and not its settings.

  CANARY_FIELDS(client, payload, from_plugin)
};

// It gives what the hook must print. It throws if no answer comes by the deadline.
std::string answer_hook(const HookInput& input, const os::Deadline& deadline);

extern const worker::Job hook_job;

}  // namespace canary

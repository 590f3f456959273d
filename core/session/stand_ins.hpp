// A session may have no transcript, as with `claude -p --no-session-persistence`. Then its hooks' own
// payloads must give the prompts, the calls and their results.
#pragma once

#include <canary/sdk/fields.hpp>
#include <vector>

#include "clients/client.hpp"
#include "session/recent.hpp"

namespace canary {

struct StandIns {
  bool is_in_use = false;
  bool has_stopped_without = false;  // A turn has ended, and there was still no transcript.
  bool has_sought_files = false;
  Recent given;

  std::vector<Event> events_for(const HookRequest& request, const std::string& latest_prompt);

  // The transcript may only have been late. This tells whether one of its events was given already.
  bool take_back(const Event& event);

  CANARY_FIELDS(is_in_use, has_sought_files, has_stopped_without, given)
};

}  // namespace canary

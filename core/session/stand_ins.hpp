// A session may have no transcript, as with `claude -p --no-session-persistence`. Then its hooks' own
// payloads must give the prompts, the calls and their results.
#pragma once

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

  static void fields(auto& self, auto&& field) {
    field("is_in_use", self.is_in_use);
    field("has_sought_files", self.has_sought_files);
    field("has_stopped_without", self.has_stopped_without);
    field("given", self.given);
  }
};

}  // namespace canary

// How a stored session is doing, for `canary status` and the status line.
#pragma once

#include "session/state.hpp"

namespace canary {

// It gives the health as it was last found. That becomes idle if a turn has since ended unchecked.
Health current_health(const Client& client, const SessionState& state);

// It also weighs what has happened since the last hook, and whether the client still runs.
Activity present_activity(const Client& client, const SessionState& state);

// It gives "green", "yellow", "orange" or "red". It uses the levels that a detector has published, if any
// has.
std::string context_level(const Overview& overview, int64_t tokens, int64_t window, bool guessed);

}  // namespace canary

// What `canary status` knows of the sessions, as its JSON has it.
#pragma once

#include <optional>

#include "session/state.hpp"

namespace canary::cli {

Value describe(const SessionState& state);

// It gives the open sessions, most urgent first. With a time, it adds those that have been active since, and
// says what each has come to.
Value sessions_by_urgency(std::optional<int64_t> since);

}  // namespace canary::cli

// What a driver does with a live session once its state is saved.
#pragma once

#include "session/session.hpp"

namespace canary {

// Call this before the answer, so that the log is complete when the hook has ended.
// `told` has the problems that are new to the user.
void log_run(const Session& session, const std::vector<std::string>& told);

// Call this after the answer. It leaves the sinks' problems for a later hook to tell.
void run_slow_sinks(Session& session);

}  // namespace canary

// What a driver does with a live session once the detectors have run.
#pragma once

#include "session/session.hpp"

namespace canary {

// It saves the session, and throws if it cannot. The user sees nothing of a subagent's hooks, so what one has
// to say goes to its parent. It gives the problems that are new to the user there.
std::vector<std::string> save(const Store& store, Session& session);

// Call this before the answer, so that the log is complete when the hook has ended.
// `told` has the problems that are new to the user.
void log_run(const Session& session, const std::vector<std::string>& told);

// Call this after the answer. It leaves the sinks' problems for a later hook to tell.
void run_slow_sinks(Session& session);

}  // namespace canary

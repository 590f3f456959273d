// Lets a command act on a stored session.
#pragma once

#include "model/event.hpp"
#include "worker/job.hpp"

namespace canary {

// It passes the event through the session's pipelines, and gives what the sinks say of it to the user.
std::string send_event(const std::string& session_id, const Event& event);

extern const worker::Job send_event_job;

}  // namespace canary

// Puts the detectors' questions to the model, when nobody waits any more, and brings each its answer.
#pragma once

#include "session/session.hpp"
#include "worker/job.hpp"

namespace canary {

// Call it last: it takes as long as the model does.
void ask_for(Session& session);

extern const worker::Job answer_job;

}  // namespace canary

// Speaks to a session that waits for its user. The client watches a file, and runs a hook when that changes.
#pragma once

#include <string>

#include "clients/client.hpp"
#include "engine/outbox.hpp"

namespace canary {

std::string idle_file(const std::string& session_id);

// The client shows one line for a few seconds, so the words for the user stay in `news` for the next hook.
void show_while_idle(const std::string& session_id, Outbox& news);

Answer answer_while_idle(const std::string& session_id);

}  // namespace canary

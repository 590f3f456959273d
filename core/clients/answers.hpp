// Codex has copied the form of Claude Code's hooks, so the two share this.
#pragma once

#include "clients/client.hpp"

namespace canary {

Abilities usual_abilities(const HookRequest& request);

// With nothing to say it gives "", since even "allow" has effects.
std::string usual_answer(const HookRequest& request, const Answer& answer);

}  // namespace canary

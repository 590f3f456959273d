// Codex has copied the form of Claude Code's hooks, so the two share this.
#pragma once

#include "clients/client.hpp"

namespace canary {

Abilities usual_abilities(const HookRequest& request);

// The client waits for the person to allow this call, or to answer it.
inline Event halt_for(const ToolCall& call) {
  if (call.asks_person) return {Halt{"question", call.question()}};
  return {
      Halt{"permission", call.action == ToolAction::command ? call.target : call.tool + " " + call.target}};
}

// With nothing to say it gives "", since even "allow" has effects.
std::string usual_answer(const HookRequest& request, const Answer& answer);

}  // namespace canary

#include "clients/answers.hpp"

#include "util/json.hpp"

namespace canary {

Abilities usual_abilities(const HookRequest& request) {
  const auto* prompt = request.as<BeforePrompt>();
  const bool before_tool = request.as<BeforeTool>() != nullptr;
  Abilities can;
  can.tell_model = prompt != nullptr || before_tool || request.as<SessionStart>() != nullptr ||
                   request.as<AfterTools>() != nullptr;
  can.tell_model_when_refusing = before_tool;
  can.tell_user = (can.tell_model || request.stop) && request.agent.empty();
  if (before_tool) can.actions = {Action::deny, Action::ask};
  // Blocking a background task's prompt would lose its result.
  if (prompt != nullptr && prompt->origin == Origin::person) can.actions.push_back(Action::block);
  if (request.stop && !request.stop->sent_back) can.actions.push_back(Action::send_back);
  return can;
}

std::string usual_answer(const HookRequest& request, const Answer& answer) {
  Value out;
  const auto specific = [&](const char* key, const Value& text) {
    out.field("hookSpecificOutput").field("hookEventName") = request.event_name;
    out.field("hookSpecificOutput").add(key, text);
  };
  if (!answer.user.empty()) out.add("systemMessage", answer.user);
  if (!answer.terminal.empty()) out.add("terminalSequence", answer.terminal);
  if (!answer.model.empty()) specific("additionalContext", answer.model);
  if (!answer.watched_file.empty()) specific("watchPaths", Value::list({answer.watched_file}));
  const auto& [action, reason] = answer.objection;
  if (action == Action::deny || action == Action::ask) {
    specific("permissionDecision", action == Action::deny ? "deny" : "ask");
    specific("permissionDecisionReason", reason);
  } else if (action != Action::none) {
    out.add("decision", "block");
    out.add("reason", reason);
  }
  return out.null() ? "" : to_json(out) + "\n";
}

}  // namespace canary

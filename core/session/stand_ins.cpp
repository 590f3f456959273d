#include "session/stand_ins.hpp"

namespace canary {
namespace {

std::string identity_of(const Event& event) {
  if (const auto* prompt = event.as<Prompt>()) return "prompt " + prompt->text.substr(0, 100);
  if (const auto* call = event.as<ToolCall>()) return "call " + call->id;
  const auto* result = event.as<ToolResult>();
  return result != nullptr ? "result " + result->id : "";
}

}  // namespace

// At a first prompt no session has a transcript yet, so only a later hook shows that there will be none.
std::vector<Event> StandIns::events_for(const HookRequest& request, const std::string& latest_prompt) {
  std::vector<Event> events;
  if (const auto* prompt = request.as<BeforePrompt>(); prompt != nullptr && is_in_use)
    events.push_back({Prompt{prompt->text, prompt->origin}});
  has_stopped_without = has_stopped_without || request.stop;
  if (const auto* batch = request.as<AfterTools>();
      batch != nullptr && (request.headless || has_stopped_without)) {
    if (!std::exchange(is_in_use, true) && !latest_prompt.empty()) events.push_back({Prompt{latest_prompt}});
    for (auto [call, result] : batch->calls) {
      call.message = batch->calls.front().call.id;
      result.id = call.id;
      events.push_back({std::move(call)});
      events.push_back({std::move(result)});
    }
  }
  for (const Event& event : events) given.add(identity_of(event));
  return events;
}

bool StandIns::take_back(const Event& event) {
  return is_in_use && given.remove(identity_of(event));
}

}  // namespace canary

#include "clients/codex/hooks.hpp"

#include "clients/answers.hpp"
#include "clients/codex/patch.hpp"
#include "clients/codex/rollout.hpp"
#include "clients/codex/tools.hpp"
#include "model/id.hpp"
#include "shell/words.hpp"
#include "util/json.hpp"
#include "util/pathname.hpp"

namespace canary::codex {
namespace {

constexpr std::string_view commands = "status mute unmute handoff pin reset";
constexpr std::string_view cannot_ask =
    "\nThis needs the user's approval, and Codex cannot ask for it, so it was refused. The user can do it "
    "themselves, or change the rule.";

std::vector<ToolCall> read_calls(const Value& payload) {
  std::vector<ToolCall> calls =
      calls_of(payload["tool_name"].text(), payload["tool_input"], payload["tool_use_id"].text(),
               pathname::normal(payload["cwd"].text()));
  if (calls.front().action == ToolAction::command && is_only_a_patch(calls.front().target)) calls.resize(1);
  return calls;
}

AfterTools read_batch(const Value& payload) {
  const Value& response = payload["tool_response"];
  const std::string result = response.is_text() ? response.text() : to_json(response);
  AfterTools batch;
  for (ToolCall& call : read_calls(payload))
    batch.calls.push_back({std::move(call), read_output(result).result});
  return batch;
}

void read_moments(const Value& payload, HookRequest& request) {
  const std::string& name = request.event_name;
  const Origin origin = request.agent.empty() ? Origin::person : Origin::machine;
  if (name == "SessionStart") request.moment = Event{SessionStart{payload["source"].text()}};
  if (name == "UserPromptSubmit") request.moment = Event{BeforePrompt{payload["prompt"].text(), origin}};
  if (name == "PostToolUse") request.moment = Event{read_batch(payload)};
  if (name == "PreCompact") request.moment = Event{BeforeCompact{payload["trigger"].text()}};
  if (name == "SessionEnd") request.moment = Event{SessionEnd{payload["reason"].text()}};
  if (name == "PermissionRequest") request.moment = halt_for(read_calls(payload).front());
  if (name != "PreToolUse") return;
  for (ToolCall& call : read_calls(payload)) {
    Event moment{BeforeTool{std::move(call)}};
    if (request.moment) {
      request.further_moments.push_back(std::move(moment));
    } else {
      request.moment = std::move(moment);
    }
  }
  if (const ToolCall& call = request.as<BeforeTool>()->call; call.asks_person)
    request.further_moments.push_back(halt_for(call));
}

std::string_view first_word(std::string_view words) {
  return words.substr(0, words.find_first_of(" \n"));
}

// Codex rejects a slash command that it does not know, so the person types ours without the slash.
std::optional<std::string> read_command(const BeforePrompt* prompt) {
  if (prompt == nullptr || prompt->origin != Origin::person) return std::nullopt;
  const std::string_view typed = text::trim(prompt->text);
  const std::string_view program = first_word(typed);
  const std::string_view words = text::trim(typed.substr(program.size()));
  if (program == "/canary") return std::string(words);
  const std::string_view command = first_word(words);
  if (program != "canary" || !text::is_among(command, commands)) return std::nullopt;
  // "canary status is wrong, find out why" is meant for the model.
  const std::string_view rest = text::trim(words.substr(command.size()));
  const bool is_sentence = text::is_among(command, "status reset") && !rest.empty() && !rest.starts_with('-');
  return is_sentence ? std::nullopt : std::optional(std::string(words));
}

}  // namespace

std::optional<HookRequest> read_hook(const Value& payload) {
  HookRequest request;
  request.event_name = payload["hook_event_name"].text();
  request.session_id = payload["session_id"].text();
  request.agent = payload["agent_id"].text();
  if (!is_id(request.session_id) || (!request.agent.empty() && !is_id(request.agent))) return std::nullopt;
  const std::string& name = request.event_name;

  // Only SubagentStop names the parent's transcript.
  request.transcript =
      pathname::normal(payload[name == "SubagentStop" ? "agent_transcript_path" : "transcript_path"].text());
  request.turn_id = payload["turn_id"].text();
  request.model = payload["model"].text();
  read_moments(payload, request);
  if (name == (request.agent.empty() ? "Stop" : "SubagentStop"))
    request.stop = Stop{payload["last_assistant_message"].text(), payload["stop_hook_active"].flag()};
  request.compacted = name == "PostCompact" || (name == "SessionStart" && payload["source"].is("compact"));
  if (!request.moment && !request.stop && !request.compacted) return std::nullopt;

  // In a tool's hook, `cwd` is where that one command runs.
  const Setting setting = setting_of(request.transcript, pathname::normal(payload["cwd"].text()));
  request.cwd = !payload["tool_name"].null() ? setting.folder : pathname::normal(payload["cwd"].text());
  request.headless = setting.headless;
  // Headless, nobody would see the command's answer.
  if (!request.headless) request.command = read_command(request.as<BeforePrompt>());
  request.can = usual_abilities(request);
  return request;
}

std::string write_answer(const HookRequest& request, const Answer& answer) {
  Answer own = answer;
  auto& [action, reason] = own.objection;
  // Codex shows the reason for a refusal by itself.
  if ((action == Action::deny || action == Action::ask) && own.user == reason) own.user.clear();
  if (action == Action::ask) own.objection = {Action::deny, reason + std::string(cannot_ask)};
  return usual_answer(request, own);
}

}  // namespace canary::codex

#include "clients/claude/hooks.hpp"

#include <cstdlib>

#include "clients/answers.hpp"
#include "clients/claude/message.hpp"
#include "clients/claude/slash_command.hpp"
#include "clients/claude/tools.hpp"
#include "clients/reading.hpp"
#include "config/paths.hpp"
#include "model/id.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/json.hpp"

namespace canary::claude {
namespace {

// Other tools read Claude Code's settings, and run its hooks with payloads of their own.
bool is_foreign(const Value& payload) {
  if (!is_id(payload["session_id"].text()) || !payload["transcript_path"].is_text()) return true;
  // The client vouches for its own, so that a key which it may add one day does not silence canary.
  if (payload["session_id"].is(os::variable(session_variable))) return false;
  constexpr std::array foreign_keys{"conversation_id", "cursor_version", "turn_id", "timestamp",
                                    "hookEventName"};
  return text::contains(pathname::normal(payload["transcript_path"].text()), "/rollout-") ||
         std::ranges::any_of(foreign_keys, [&](const char* key) { return !payload[key].null(); });
}

bool is_headless() {
  return os::variable("CLAUDE_CODE_ENTRYPOINT").starts_with("sdk");
}

ToolCall read_call(const Value& json, const std::string& folder) {
  ToolCall call = describe_call(json["tool_name"].text(), json["tool_input"], pathname::normal(folder));
  call.id = json["tool_use_id"].text();
  return call;
}

AfterTools read_batch(const Value& calls, const std::string& folder) {
  AfterTools batch;
  for (const auto& [_, call] : calls) {
    const Value& response = call["tool_response"];
    std::string text = response.is_table() ? to_json(response) : content_text(response);
    // The payload has no flag for an error, so the client's own words must tell.
    const bool failed =
        text.starts_with("Exit code ") || text.starts_with("<tool_use_error>") || is_refusal(text);
    batch.calls.push_back({read_call(call, folder), result_of(std::move(text), failed)});
    describe_result(batch.calls.back().result);
  }
  return batch;
}

// canary's own commands are no request, and a block must not keep the user from them.
BeforePrompt read_prompt(const std::string& typed) {
  const auto prompt = text::trim(typed);
  return {typed, is_client_text(prompt) || prompt.starts_with("/canary:") ? Origin::machine : Origin::person};
}

std::optional<Event> read_moment(const std::string& name, const Value& payload) {
  if (name == "SessionStart") return Event{SessionStart{payload["source"].text()}};
  if (name == "UserPromptSubmit") return Event{read_prompt(payload["prompt"].text())};
  if (name == "PreToolUse") return Event{BeforeTool{read_call(payload, payload["cwd"].text())}};
  if (name == "PostToolBatch") return Event{read_batch(payload["tool_calls"], payload["cwd"].text())};
  if (name == "PermissionRequest") return halt_for(read_call(payload, payload["cwd"].text()));
  if (name == "StopFailure")
    return Event{Halt{
        "error",
        payload[payload["last_assistant_message"].is_text() ? "last_assistant_message" : "error"].text()}};
  const std::string& notice = payload["notification_type"].text();
  if (notice == "permission_prompt") return Event{Halt{"permission", ""}};
  if (text::is_among(notice, "elicitation_dialog elicitation_url_dialog agent_needs_input"))
    return Event{Halt{"question", payload["message"].text()}};
  if (name == "PreCompact") return Event{BeforeCompact{payload["trigger"].text()}};
  if (name == "SessionEnd") return Event{SessionEnd{payload["reason"].text()}};
  return std::nullopt;
}

std::optional<Stop> read_stop(const std::string& name, const Value& payload) {
  const bool in_subagent = !payload["agent_id"].text().empty();
  // The agent that writes a compaction's summary has no type, and its reply is none to judge.
  const bool ends_turn =
      in_subagent ? name == "SubagentStop" && !payload["agent_type"].text().empty() : name == "Stop";
  if (!ends_turn) return std::nullopt;
  const Value& block = payload["last_assistant_message"];
  return Stop{block.is_text() ? std::optional(block.text()) : std::nullopt,
              payload["stop_hook_active"].flag()};
}

std::optional<std::string> read_command(const BeforePrompt* prompt, const std::string& cwd) {
  if (auto words = words_after("/canary:canary", prompt)) return words;
  auto words = words_after("/canary", prompt);
  return words && !has_other_canary_command(paths::project(cwd)) ? words : std::nullopt;
}

// The agents of a Workflow have a folder for each run, and the payload does not name the run.
std::string transcript_of_agent(const std::string& parent, const std::string& agent) {
  const std::string folder = parent.substr(0, parent.rfind(".jsonl")) + "/subagents";
  const std::string name = "/agent-" + agent + ".jsonl";
  if (os::file_info(folder + name)) return folder + name;
  for (const std::string& run : os::list_folder(folder + "/workflows")) {
    if (os::file_info(run + name)) return run + name;
  }
  return folder + name;
}

Abilities abilities_of(const HookRequest& request) {
  Abilities can = usual_abilities(request);
  can.tell_terminal = can.tell_model || request.stop || request.event_name == "StopFailure" ||
                      request.event_name == "Notification";
  can.watch_file = request.as<SessionStart>() != nullptr && !request.headless;
  can.guide_summary = request.as<BeforeCompact>() != nullptr;
  return can;
}

}  // namespace

std::optional<HookRequest> read_hook(const Value& payload) {
  if (is_foreign(payload)) return std::nullopt;
  const std::string& name = payload["hook_event_name"].text();
  const bool switches_model = name == "PostModelSwitch";

  HookRequest request;
  request.event_name = name;
  request.session_id = payload["session_id"].text();
  request.agent = payload["agent_id"].text();
  request.transcript = pathname::normal(payload["transcript_path"].text());
  request.cwd = pathname::normal(payload["cwd"].text());
  request.turn_id = payload["prompt_id"].text();
  request.model = payload[switches_model ? "to_model" : "model"].text();
  request.context_size =
      std::min<int64_t>(payload["context_window"]["context_window_size"].integer(), INT32_MAX);
  request.process = std::strtol(os::variable("CLAUDE_PID").c_str(), nullptr, 10);
  request.headless = is_headless();
  // A program that embeds the client chooses for itself whether to load them, and two built-in agents get
  // none.
  const bool gets_none = payload["agent_type"].is("Explore") || payload["agent_type"].is("Plan");
  request.has_instruction_files = !request.headless && !gets_none;
  request.may_have_instruction_files = !gets_none && os::variable("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli";
  request.moment = read_moment(name, payload);
  request.stop = read_stop(name, payload);
  request.compacted = name == "PostCompact" || (name == "SessionStart" && payload["source"].is("compact"));
  request.command = read_command(request.as<BeforePrompt>(), request.cwd);
  request.pin = words_after("/canary:pin", request.as<BeforePrompt>());
  request.can = abilities_of(request);
  if (name == "FileChanged") request.changed_file = pathname::normal(payload["file_path"].text());
  if (!request.moment && !request.stop && !request.compacted && !switches_model && !request.changed_file)
    return std::nullopt;

  // A subagent's payload names its parent's transcript.
  if (!request.agent.empty()) {
    if (!is_id(request.agent)) return std::nullopt;
    request.transcript = transcript_of_agent(request.transcript, request.agent);
  }
  return request;
}

std::string write_answer(const HookRequest& request, const Answer& answer) {
  // Whatever is printed here goes into the summary prompt, even if it is JSON.
  if (request.can.guide_summary) return answer.model.empty() ? "" : answer.model + "\n";

  return usual_answer(request, answer);
}

std::optional<DisplayRequest> read_display(std::string_view payload) {
  if (!text::contains(payload, display_event)) return std::nullopt;
  const Value json = parse_json(payload).value_or(Value());
  if (!json["hook_event_name"].is(display_event)) return std::nullopt;
  // Headless, the changed text would become the result that a program reads.
  if (is_headless()) return DisplayRequest();
  return DisplayRequest{json["session_id"].text(), pathname::normal(json["cwd"].text()), json["delta"].text(),
                        json["final"].flag()};
}

std::string write_display(const std::string& lines) {
  const Value specific = Value::table({{"hookEventName", display_event}, {"displayContent", lines}});
  return to_json(Value::table({{"hookSpecificOutput", specific}})) + "\n";
}

}  // namespace canary::claude

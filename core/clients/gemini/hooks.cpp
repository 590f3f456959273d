#include "clients/gemini/hooks.hpp"

#include "clients/gemini/chat.hpp"
#include "clients/gemini/paths.hpp"
#include "clients/gemini/prompt.hpp"
#include "clients/gemini/tools.hpp"
#include "clients/reading.hpp"
#include "model/id.hpp"
#include "util/json.hpp"
#include "util/pathname.hpp"

namespace canary::gemini {
namespace {

constexpr std::string_view nobody_to_ask =
    "\nThis needs the user's approval, and nobody can be asked here, so it was refused.";

// The content is a text, a part, or a list of either.
std::string text_in(const Value& content) {
  std::string all = content.text() + content["text"].text();
  for (size_t i = 0; content.is_list() && i < content.size(); ++i) all += text_in(content.at(i));
  return all;
}

// What SessionStart says to the model is lost after /clear, and headless it costs the first prompt its place
// in the history. So only the next prompt speaks to the model.
void read_start(const Value& payload, HookRequest& request) {
  const std::string& source = payload["source"].text();
  request.moment = Event{SessionStart{source}};
  if (source == "resume") request.transcript = resumed_chat(request.transcript, request.session_id);
  // After /clear, Gemini goes on listing the prompts under the old id.
  request.headless = source != "clear" && !has_just_typed(payload);
  request.headless_is_guess = false;
}

void read_prompt(const Value& payload, HookRequest& request) {
  const Typed typed = read_typed(payload["prompt"].text());
  request.moment = Event{BeforePrompt{typed.words, typed.sends_back ? Origin::machine : Origin::person}};
  request.headless = !has_just_typed(payload);
  // Gemini passes on a slash command that it does not know.
  request.command = words_after("/canary", request.as<BeforePrompt>());
  request.can.tell_model = true;
  if (!typed.sends_back) request.can.actions.push_back(Action::block);
}

void read_tool(const Value& payload, HookRequest& request) {
  const Value& tool = payload["tool_name"];
  const Caller caller = find_caller(request.transcript, request.session_id, tool, payload["tool_input"]);
  request.transcript = caller.chat;
  request.agent = caller.agent;
  ToolCall call = describe_call(tool.text(), payload["tool_input"], request.cwd);
  call.id = caller.call_id;
  if (request.event_name == "BeforeTool") {
    if (call.action == ToolAction::write) call.target = file_written_by(tool.text(), call.input, request.cwd);
    request.moment = Event{BeforeTool{std::move(call)}};
    request.can.actions = {Action::deny, Action::ask};
    return;
  }
  const Value& response = payload["tool_response"];
  Output output = read_output(tool.text(), text_in(response["llmContent"]), !response["error"].null());
  request.moment = Event{AfterTools{{{std::move(call), std::move(output.result)}}}};
  request.can.tell_model = !caller.may_be_subagent;
}

// The payload's own copy of the reply repeats some of its pieces. The transcript has it whole by now.
void read_stop(const Value& payload, HookRequest& request) {
  request.stop = Stop{std::nullopt, payload["stop_hook_active"].flag()};
  if (!request.stop->sent_back) request.can.actions.push_back(Action::send_back);
}

}  // namespace

// PreCompress is of no use: it comes before every request, and cannot guide the summary.
std::optional<HookRequest> read_hook(const Value& payload) {
  HookRequest request;
  const std::string& name = request.event_name = payload["hook_event_name"].text();
  request.session_id = payload["session_id"].text();
  request.transcript = pathname::normal(payload["transcript_path"].text());
  request.cwd = pathname::normal(payload["cwd"].text());
  if (!is_id(request.session_id)) return std::nullopt;
  request.headless = request.headless_is_guess = true;

  if (name == "SessionStart") read_start(payload, request);
  if (name == "BeforeAgent") read_prompt(payload, request);
  if (name == "BeforeTool" || name == "AfterTool") read_tool(payload, request);
  if (name == "AfterAgent") read_stop(payload, request);
  if (name == "SessionEnd") request.moment = Event{SessionEnd{payload["reason"].text()}};
  if (payload["notification_type"].is("ToolPermission")) {
    const Value& details = payload["details"];
    const bool is_question = details["type"].is("ask_user");
    request.moment =
        Event{Halt{is_question ? "question" : "permission",
                   is_question ? "" : details[details["command"].null() ? "title" : "command"].text()}};
  }
  if (!request.moment && !request.stop) return std::nullopt;

  request.has_instruction_files = request.agent.empty();
  request.can.tell_user = request.agent.empty() && name != "SessionEnd" && name != "Notification";
  return request;
}

std::string write_answer(const HookRequest& request, const Answer& answer) {
  auto [action, reason] = answer.objection;
  // Headless, a question ends the run in silence.
  if (action == Action::ask && !answer.has_person) {
    action = Action::deny;
    reason += nobody_to_ask;
  }
  std::string shown = answer.user;
  // With a question or a blocked prompt, Gemini shows this message in place of the reason.
  const bool hides_reason = action == Action::ask || (action == Action::block && !shown.empty());
  if (hides_reason && !text::contains(shown, reason)) shown = text::trim(reason + "\n" + shown);

  Value out;
  if (!shown.empty()) out.add("systemMessage", shown);
  if (!answer.model.empty()) {
    // Gemini puts a tag right after the text, where it would look like a part of the token.
    out.add("hookSpecificOutput", Value::table({{"hookEventName", request.event_name},
                                                {"additionalContext", answer.model + "\n"}}));
  }
  if (action != Action::none) {
    out.add("decision", action == Action::ask ? "ask" : action == Action::deny ? "deny" : "block");
    out.add("reason", reason);
  }
  return out.null() ? "" : to_json(out) + "\n";
}

}  // namespace canary::gemini

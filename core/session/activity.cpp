#include "session/activity.hpp"

#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {

void Activity::enter(Doing next, int64_t time, std::string why, std::string words) {
  if (time >= since && next != state) *this = {next, time, std::move(why), std::move(words)};
}

void Activity::follow(const Line& line) {
  const int64_t time = line.time.value_or(0);
  for (const Record& record : line.records) {
    if (const auto* output = std::get_if<ModelOutput>(&record); output != nullptr && !output->follows_up) {
      if (output->stop_reason == "tool_use" && state != Doing::waiting) enter(Doing::working, time);
      for (const ToolCall& call : output->calls) {
        if (call.asks_person) enter(Doing::waiting, time, "question", call.question());
      }
    } else if (const auto* error = std::get_if<ApiError>(&record)) {
      enter(Doing::failed, time, "error", error->text);
    } else if (const auto* user = std::get_if<UserTurn>(&record); user != nullptr && user->interrupts) {
      enter(Doing::done, time, "interrupted");
    } else if (std::holds_alternative<ToolResult>(record) || std::holds_alternative<Prompt>(record)) {
      if (agent.empty()) enter(Doing::working, time);
    } else if (std::holds_alternative<TurnEnd>(record) && state == Doing::working) {
      enter(Doing::done, time);
    }
  }
}

void Activity::follow(const Event& event) {
  const int64_t time = event.time.value_or(0);
  const bool is_step = event.as<BeforeTool>() != nullptr || event.as<AfterTools>() != nullptr;
  if (event.as<BeforePrompt>() != nullptr || event.as<Prompt>() != nullptr || (is_step && agent.empty()))
    enter(Doing::working, time);
  if (const auto* start = event.as<SessionStart>(); start != nullptr && start->source != "compact")
    enter(Doing::done, time);
  const auto* reply = event.as<Reply>();
  if (reply != nullptr && reply->ends_turn() && !reply->api_error && agent.empty()) enter(Doing::done, time);
}

bool Activity::take_if_news(const Halt& halt, int64_t time) {
  const Doing next = halt.reason == "error" ? Doing::failed : Doing::waiting;
  enter(next, time, halt.reason, text::one_line(halt.text, 300));
  return state == next && !std::exchange(is_told, true);
}

void Activity::hear_of_subagent(const Activity& theirs, const std::string& name) {
  if (theirs.state == Doing::waiting) {
    *this = theirs;
    agent = name;
  } else if (agent == name) {
    enter(Doing::working, theirs.since);
  }
}

std::string closing_question(std::string_view reply) {
  constexpr size_t longest = 400;
  const std::string ending = text::mended(reply.substr(reply.size() - std::min(reply.size(), longest)));
  return first_match(R"((?:^|\n|[.!?] )[\s*_-]*((?:(?![.!] )[^\n])+[?？])[\s*_]*(?:\[secret\]\W*)?\z)",
                     ending)
      .at(1)
      .text();
}

}  // namespace canary

#include "session/conversation.hpp"

#include "session/language.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t request_limit = 4000;

}  // namespace

void Conversation::read(Line line, bool replay, const std::function<void(Event)>& emit) {
  if (started == 0) started = line.time.value_or(0);
  const auto emit_here = [&](EventBody body) { emit({std::move(body), line.time, line.number, replay}); };
  const auto emit_reply = [&](std::optional<Event> reply) {
    if (reply) emit(std::move(*reply));
  };

  for (Record& record : line.records) {
    if (auto* output = std::get_if<ModelOutput>(&record)) {
      if (!output->follows_up) turn.add(*output, line, replay);
      if (const auto usage = gauge.read(*output)) emit_here(*usage);
      ledger.add(*output);
      for (ToolCall& call : output->calls) emit_here(std::move(call));
    } else if (auto* result = std::get_if<ToolResult>(&record)) {
      emit_here(std::move(*result));
    } else if (const auto* error = std::get_if<ApiError>(&record)) {
      turn.add_api_error(*error, line, replay);
    } else if (const auto* user = std::get_if<UserTurn>(&record)) {
      if (user->from_client && turn.awaits_rest()) continue;
      emit_reply(turn.close(user->interrupts));
      if (user->sends_back) turn.sent_back();
      if (user->is_command) ++turns;
      if (user->is_command) request.note_command(user->command);
    } else if (const auto* aside = std::get_if<Aside>(&record)) {
      request.note_command(text::clip(aside->text, request_limit));
    } else if (std::holds_alternative<TurnEnd>(record)) {
      emit_reply(turn.finish());
    } else if (std::holds_alternative<Rewind>(record)) {
      gauge.break_series();
    } else if (const auto* mark = std::get_if<CompactionMark>(&record)) {
      emit_reply(turn.close());
      if (const auto compaction = gauge.compacted_by_record(mark->trigger)) emit_here(*compaction);
      if (mark->has_no_hook) start_due = "compact";
    } else if (const auto* summary = std::get_if<Summary>(&record)) {
      emit_reply(turn.close());
      if (const auto compaction = gauge.compacted_by_summary()) emit_here(*compaction);
      emit_here(*summary);
    } else if (const auto* prompt = std::get_if<Prompt>(&record)) {
      emit_here(*prompt);
    } else if (const auto* instructions = std::get_if<Instructions>(&record)) {
      emit_here(*instructions);
    } else if (const auto* added = std::get_if<ClientText>(&record)) {
      ledger.add_client_text(added->bytes);
    }
  }
}

void Conversation::follow(const Event& event) {
  ledger.follow(event);
  if (const auto* prompt = event.as<Prompt>()) {
    note_request(prompt->text, prompt->origin, prompt->mid_turn);
    if (prompt->origin == Origin::person && !prompt->mid_turn) ++turns;
  }
  if (const auto* prompt = event.as<BeforePrompt>()) note_request(prompt->text, prompt->origin, false);
  if (const auto* reply = event.as<Reply>(); reply != nullptr && reply->is_final())
    request.note_reply(reply->text);
  if (const auto* result = event.as<ToolResult>(); result != nullptr && !result->refused_with.empty())
    request.note_refusal(result->refused_with);
  if (const auto* usage = event.as<Usage>()) gauge.set_tokens(usage->tokens);
  if (event.as<Compaction>() != nullptr) gauge.set_tokens(0);
}

void Conversation::note_request(const std::string& prompt, Origin origin, bool mid_turn) {
  if (prompt.empty() || origin != Origin::person) return;
  std::string clipped = text::clip(prompt, request_limit);
  // A prompt comes from its hook, and again from the transcript.
  if (clipped != latest_prompt) language = language_after(clipped, language);
  request.note_prompt(clipped, latest_prompt, mid_turn);
  latest_prompt = std::move(clipped);
  if (first_prompt.empty()) first_prompt = latest_prompt;
}

}  // namespace canary

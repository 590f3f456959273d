// The part of Session that makes events from what a hook has been told.
#include "config/catalogue.hpp"
#include "session/session.hpp"
#include "session/window.hpp"

namespace canary {

StopOutcome Session::note_stop(const Stop& stop, const std::string& turn_id) {
  Turn& turn = state_.conversation.turn;
  if (turn.is_finished(stop)) return {};
  const int64_t mark =
      text::fingerprint(turn_id + (stop.sent_back ? "+" : "-") + stop.last_block.value_or(""));
  if (std::exchange(state_.last_stop, mark) == mark && turn.is_judged(stop)) return {};

  const auto event = turn.judge_at(stop);
  if (!event) return {.wants_whole_reply = true};
  const auto& reply = std::get<Reply>(event->body);
  const std::vector<Finding> findings = take(*event);
  const bool alarming = std::ranges::any_of(
      findings, [](const Finding& finding) { return finding.severity > Severity::debug; });
  return {.findings = findings,
          .judged_prose = reply.is_final(),
          .wants_whole_reply = reply.partial && (alarming || engine_.was_asked_to_wait())};
}

void Session::note_new_prompt(const std::string& turn_id) {
  // Text that is typed in the middle of a turn comes with that turn's id.
  if (turn_id.empty() || turn_id != state_.turn_id) {
    if (!is_behind()) end_prose_turn();
    state_.conversation.gauge.new_prompt();
  }
  state_.turn_id = turn_id;
  state_.last_stop = 0;
  state_.conversation.turn.new_prompt();
}

// What is to be restated after a compaction is still due when the session is resumed.
void Session::put_off(const SessionStart& start) {
  std::string& due = state_.conversation.start_due;
  if (due.empty()) due = start.source;
}

void Session::take_due_start() {
  std::string source = std::exchange(state_.conversation.start_due, "");
  if (!source.empty()) take({SessionStart{std::move(source)}});
}

void Session::note_compaction() {
  if (!is_behind()) end_prose_turn();
  if (const auto compaction = state_.conversation.gauge.compacted_by_hook()) take({*compaction});
}

void Session::note_model(const std::string& model, int64_t context_size) {
  state_.conversation.gauge.report(model, context_size);
}

void Session::note_window_settings(Value settings) {
  adopt_window_settings(client_, std::move(settings), state_);
  window_evidence_.reset();
}

void Session::note_instructions(Instructions instructions) {
  state_.instructions.add(instructions.text);
  take({std::move(instructions)});
}

void Session::stand_in_for_transcript(const HookRequest& request) {
  const bool is_about_tool = request.as<BeforeTool>() != nullptr || request.as<AfterTools>() != nullptr;
  if (is_about_tool && !request.has_instruction_files &&
      !std::exchange(state_.stand_ins.has_sought_files, true)) {
    for (Instructions& file : request.may_have_instruction_files
                                  ? client_.instruction_files(state_.project, 0)
                                  : std::vector<Instructions>()) {
      file.assumed = true;
      take({std::move(file)});
    }
  }
  const bool was_in_use = state_.stand_ins.is_in_use;
  for (Event& event : state_.stand_ins.events_for(request, state_.conversation.latest_prompt))
    take(std::move(event));
  const bool lacks_files =
      request.agent.empty() && !request.has_instruction_files && !request.may_have_instruction_files;
  if (lacks_files && state_.stand_ins.is_in_use && !was_in_use)
    state_.notices.outbox.put(Audience::user, "canary: " + phrase(facts_.language, "no_transcript"));
}

void Session::note_instruction_files(int64_t started) {
  for (Instructions& file : client_.instruction_files(state_.project, started)) {
    if (!state_.instructions.has(file.text)) note_instructions(std::move(file));
  }
}

}  // namespace canary

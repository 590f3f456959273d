// The part of Session that keeps what `canary status` shows: its state, its title and what it has come to.
#include "config/checkout.hpp"
#include "session/session.hpp"
#include "util/strings.hpp"

namespace canary {

bool Session::note_activity(Event& event) {
  Overview& overview = state_.overview;
  if (auto* halt = std::get_if<Halt>(&event.body)) {
    halt->text = runner().secrets().redact(halt->text);
    return overview.activity.take_if_news(*halt, event.time.value_or(0));
  }
  overview.activity.follow(event);
  if (mode_.read_only) return true;

  if (overview.title.empty() && !state_.conversation.first_prompt.empty())
    note_title({state_.conversation.first_prompt});
  if (event.as<SessionStart>() != nullptr || event.as<BeforePrompt>() != nullptr ||
      event.as<Reply>() != nullptr) {
    const auto checkout = checkout_of(state_.project);
    if (checkout) overview.branch = checkout->branch();
  }
  if (auto* end = std::get_if<SessionEnd>(&event.body)) {
    end->summary = Value::table({{"state", name_of(overview.activity.state)},
                                 {"turns", state_.conversation.turns},
                                 {"seconds", (facts_.now - facts_.started.value_or(facts_.now)) / 1000},
                                 {"changed_files", state_.changed_files().size()},
                                 {"last_test", state_.recap.last_test["outcome"]},
                                 {"alarms", to_value(state_.recap.alarms_by_code)}});
  }
  return true;
}

void Session::note_title(const Title& title) {
  Overview& overview = state_.overview;
  if (mode_.read_only || (overview.is_named && !title.by_person)) return;
  overview.title = text::one_line(runner().secrets().redact(title.text), 100);
  overview.is_named = title.by_person;
}

void Session::note_test(const Event& result) {
  const std::optional<runs::Run>& run = verdict_ && !mode_.read_only ? verdict_->run() : std::nullopt;
  if (!run || !run->may_test) return;
  state_.recap.last_test = runner().secrets().redact(
      Value::table({{"time", result.time},
                    {"command", text::one_line(runner().secrets().redact(run->command), 120)},
                    {"outcome", name_of(run->outcome)},
                    {"tally", text::one_line(run->tally, 120)}}));
}

// An error or a closing question is a halt, although no hook tells of it.
void Session::take_halt_in(const Event& event) {
  const auto* reply = event.as<Reply>();
  if (reply == nullptr || !event.agent.empty()) return;
  const bool may_ask = reply->is_final() && state_.has_person && text::contains_any(reply->text, {"?", "？"});
  const std::string question = may_ask ? closing_question(runner().secrets().hide_declared(reply->text)) : "";
  if (reply->api_error || !question.empty())
    take({reply->api_error ? Halt{"error", reply->error} : Halt{"question", question}, event.time, event.line,
          event.replay});
}

}  // namespace canary

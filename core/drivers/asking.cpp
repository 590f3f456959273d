#include "drivers/asking.hpp"

#include "config/catalogue.hpp"
#include "drivers/workspace.hpp"
#include "llm/answers.hpp"
#include "llm/usage.hpp"
#include "session/finish.hpp"
#include "session/idle.hpp"
#include "session/mutes.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

struct Outcome {
  std::string session;
  std::string agent;
  Inquiry inquiry;
  Value answer = {};
  std::string trouble = {};  // Without an answer, this is the code of what the user is told.
  std::string why = {};

  CANARY_FIELDS(session, agent, inquiry, answer, trouble, why)
};

Finding finding_of(const Outcome& outcome, const std::string& language) {
  const Value fields = Value::table({{"asker", outcome.inquiry.detector}, {"why", outcome.why}});
  return {.detector = std::string(host_detector),
          .code = outcome.trouble,
          .severity = Severity::info,
          .message = phrase(language, outcome.trouble, fields),
          .fields = fields,
          .brief = outcome.trouble};
}

void take_outcome(const Value& request, const worker::Parent& parent) {
  const auto outcome = from_value<Outcome>(request);
  Store store(outcome.session, 5000);
  store.require_lock();
  SessionState state = store.load(outcome.agent);
  const Workspace workspace(state.project, Wiring::Scope::pipelines, parent.crashes, {state.id});
  const Mode mode{.can_instruct = state.can_instruct, .unattended = !state.has_person};
  Session session = workspace.open(std::move(state), mode);
  Outbox news;
  if (outcome.trouble.empty()) {
    session.take(outcome.inquiry.answered(outcome.answer));
  } else {
    session.raise(finding_of(outcome, session.facts().language));
    news.put(Audience::user, "canary: " + session.alarms().back().finding.message);
  }
  session.deliver(news);
  show_while_idle(outcome.session, news);
  for (const Audience audience : {Audience::user, Audience::model, Audience::terminal})
    session.notices().outbox.put(audience, news.take(audience));
  const std::vector<std::string> told = save(store, session);
  store.unlock();
  log_run(session, told);
  run_slow_sinks(session);
  parent.answer({});
}

void ask(Outcome& outcome, const std::string& client) try {
  const llm::Model model = llm::Model::of_user(client);
  const auto question = from_value<llm::Question>(outcome.inquiry.question);
  if (auto known = llm::known_answer(model.identity(), question)) {
    outcome.answer = std::move(*known);
  } else if (llm::book_request(outcome.inquiry.detector, model.requests_per_day)) {
    outcome.answer = llm::ask_and_keep(model, question, outcome.inquiry.detector);
  } else {
    outcome.trouble = "model_limit";
    outcome.why = std::to_string(model.requests_per_day);
  }
} catch (const std::runtime_error& error) {
  outcome.trouble = "model_failed";
  outcome.why = error.what();
}

}  // namespace

const worker::Job answer_job{.name = "answer", .run = take_outcome};

void ask_for(Session& session) {
  for (Inquiry& inquiry : session.take_inquiries()) {
    Outcome outcome{session.state().id, session.state().agent, std::move(inquiry)};
    ask(outcome, session.state().client);
    if (outcome.trouble.empty() || llm::is_news_today(outcome.trouble))
      worker::run(answer_job, to_value(outcome), {.deadline = os::Deadline(120'000)});
  }
}

}  // namespace canary

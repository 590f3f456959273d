#include "drivers/send_event.hpp"

#include "drivers/workspace.hpp"
#include "model/abi.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

// What is for the model waits for the next hook, and is trimmed before that hook's own texts.
constexpr int64_t last_priority = 100;

void take_event(const Value& request, const worker::Parent& parent) {
  auto event = event_from_abi(request["event"]);
  if (!event) throw std::runtime_error("there is no such kind of event");
  event->given = {};  // The session adds the time, which the request leaves null.
  Store store(request["session"].text(), 2000);
  store.require_lock();
  SessionState state = store.load("");
  const Workspace workspace(state.project, Wiring::Scope::pipelines, parent.crashes, {state.id});
  const Mode mode{.can_instruct = state.can_instruct};
  Session session = workspace.open(std::move(state), mode);

  session.take(std::move(*event));
  Outbox said;
  session.deliver(said);
  session.deliver_slowly();
  for (const Problem& problem : session.runner().problems()) said.put(Audience::user, problem.text());
  session.notices().outbox.put(Audience::model, said.take(Audience::model), last_priority);
  store.save(session.snapshot());
  store.unlock();
  parent.answer(said.take(Audience::user));
}

}  // namespace

const worker::Job send_event_job{.name = "send_event", .run = take_event};

std::string send_event(const std::string& session_id, const Event& event) {
  const Value request = Value::table({{"session", session_id}, {"event", to_abi(event)}});
  return worker::run(send_event_job, request, {.deadline = os::Deadline(60'000)}).text();
}

}  // namespace canary

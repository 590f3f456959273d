// Events go in, and findings come out. The engine knows no client, and no detector or sink by name.
#pragma once

#include "engine/runner.hpp"
#include "model/inquiry.hpp"

namespace canary {

// What a sink is due: a finding, or else an event that it asked for. A finding for the user holds no
// secret. The event and the session may still hold credentials.
struct Delivery {
  const Instance* sink;
  std::optional<Finding> finding;
  Value event;
  Value session;
  bool muted = false;
};

class Engine {
 public:
  explicit Engine(Runner runner) : runner_(std::move(runner)) {}

  // Below, `session` is the facts as plugins see them.

  // It prepares every detector, so that their secrets are known before anything is said or logged.
  void prepare(const Value& session);

  // It runs the pipelines and gives what they found. No sink runs yet, so the whole run can still be dropped.
  std::vector<Finding> feed(const Event& event, const Value& session, bool follows_its_moment = false);

  // It tells whether a detector wanted to see the last event again once it is whole.
  bool was_asked_to_wait() const { return asked_to_wait_; }

  // It queues a finding of the host's for every sink that reaches beyond the session.
  void send_outside(const Finding& finding, const Value& session);

  std::vector<Delivery> take_deliveries() { return std::exchange(deliveries_, {}); }
  std::vector<Inquiry> take_inquiries();  // They are masked only now, when no hook waits any more.
  void drop_undelivered_findings();

  // It gives the rules that the detectors check, and tells no sink of them.
  Value listed_rules(const Value& session);

  Runner& runner() { return runner_; }
  const Runner& runner() const { return runner_; }

 private:
  // One event on its way through the pipelines, in the forms that plugins see.
  struct Pass {
    const Event& event;
    const Value& shown;
    const Value& session;
    Value earlier = Value::list();  // These are the findings so far.
  };

  // What one detector made of that event.
  struct Verdict {
    std::vector<Finding> findings;
    bool ends_pipeline = false;
  };

  Verdict ask(const Instance& detector, Pass& pass);
  void note_inquiry(const Instance& detector, const Value& asked, const Pass& pass);
  void note_health(const Instance& detector, Health health, const Pass& pass);
  void route_event(const Pass& pass);
  void route(const Instance& sink, std::optional<Finding> finding, const Pass& pass);

  Runner runner_;
  std::vector<std::optional<Verdict>> verdicts_;  // There is a place for each instance.
  std::vector<Delivery> deliveries_;
  std::vector<std::pair<Inquiry, Value>> inquiries_;  // Each has the event that it may quote.
  bool asked_to_wait_ = false;
  std::array<Value, event_kinds.size()>
      shown_events_;  // It has the last event of each kind, to be rewritten.
};

}  // namespace canary

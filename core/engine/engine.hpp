// Events in, findings out. The engine knows no client, and no detector or sink by name.
#pragma once

#include <forward_list>
#include <set>

#include "engine/runner.hpp"

namespace canary {

// What a sink is due: a finding, or (with a null finding) an event that it asked for.
struct Delivery {
  const Instance* sink;
  Value finding;
  Value event;
  Value session;
};

class Engine {
 public:
  explicit Engine(Runner& runner) : runner_(runner), verdicts_(runner.wiring().instances().size()) {}

  // Prepares every detector, so that their secrets are known before anything is said or logged.
  void prepare(const Value& session);

  // Runs the pipelines and gives what they found. No sink runs yet, so the whole run can still be dropped.
  Value feed(const Value& event, const Value& session);

  std::vector<Delivery> take_deliveries() { return std::exchange(deliveries_, {}); }
  void drop_undelivered_findings() {
    std::erase_if(deliveries_, [](const Delivery& delivery) { return !delivery.finding.null(); });
  }

 private:
  struct Verdict {
    uint64_t event = 0;  // the one that it is about
    size_t first = 0;    // its findings among those of the event
    size_t end = 0;
    bool skip = false;
  };

  // A detector in a pipeline.
  struct Stop {
    const Pipeline* pipeline;
    const Instance* detector;
    Verdict* verdict;
  };

  // Who wants one kind of event.
  struct Audience {
    std::string kind;
    bool in_subagent;
    std::vector<Stop> stops;
    std::vector<const Instance*> sinks;
  };

  const Audience& audience_of(const Value& event);
  const Audience& gather(const Key& kind, bool in_subagent);

  // Adds a detector's findings. True if it ends the pipeline.
  bool take(const Value& result, const Instance& detector, const Value& event, const Value& session,
            Value& findings);
  void route(const Instance& sink, const Value& finding, const Value& event, const Value& session);

  Runner& runner_;
  std::array<std::forward_list<Audience>, Key::buckets> audiences_;  // by the kind
  uint64_t events_ = 0;
  std::vector<Verdict> verdicts_;                        // the latest of each detector, by its number
  std::set<std::pair<size_t, const Instance*>> routed_;  // each finding of the event in hand, with its sinks
  std::vector<Delivery> deliveries_;
};

// "broken" if any detector in a Runner's memory says so, else "ok" if any does, else "idle".
std::string overall_health(const Value& memory);

}  // namespace canary

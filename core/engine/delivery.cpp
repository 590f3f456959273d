#include "engine/delivery.hpp"

#include <algorithm>
#include <future>

#include "util/strings.hpp"

namespace canary {
namespace {

constexpr os::Milliseconds slow_sink_limit = 30'000;
constexpr os::Milliseconds failure_lasts = 600'000;
constexpr size_t most_alarms = 64;

Value deliver(const Delivery& delivery, Runner& runner) {
  const Value* finding = delivery.finding.null() ? nullptr : &delivery.finding;
  return runner.handle(*delivery.sink,
                       {.session = &delivery.session, .event = &delivery.event, .finding = finding});
}

// A rise in severity always gets through.
bool is_cooling_down(const Delivery& delivery, Runner& runner) {
  const double seconds = delivery.sink->options["cooldown"].real();
  const Value& finding = delivery.finding;
  if (seconds <= 0 || finding.null()) return false;
  std::string alarm;
  for (const char* key : {"detector", "code", "severity", "topic"}) alarm += finding[key].text() + " ";
  Value& all = runner.memory(*delivery.sink).field("sent");
  if (all.size() >= most_alarms) all.erase(0);
  Value& sent = all.field(alarm);
  if (!sent.null() && std::abs(delivery.session["now"].real() - sent.real()) < seconds * 1000) return true;
  sent = delivery.session["now"];
  return false;
}

void post(const Value& result, const Runner& runner, Outbox& outbox) {
  for (const auto& [_, letter] : result["say"]) {
    if (letter["audience"].is("model")) {
      outbox.put("model", letter["text"].text(), letter["priority"].integer());
    } else {
      outbox.put(letter["audience"].is("terminal") ? "terminal" : "user",
                 runner.redact(letter["text"].text()));
    }
  }
}

}  // namespace

const Instance* ready_sink(const Instance* sink, Runner& runner, const Value& session) {
  const auto failed_lately = [&] {
    return sink->fallback != nullptr &&
           std::abs(session["now"].integer() - runner.memory(*sink)["failed"].integer()) < failure_lasts;
  };
  while (sink != nullptr && (failed_lately() || !runner.prepare(*sink, session))) sink = sink->fallback;
  return sink;
}

std::vector<Delivery> deliver_now(std::vector<Delivery> deliveries, Runner& runner, Outbox& outbox) {
  std::vector<Delivery> slow;
  for (auto& delivery : deliveries) {
    if (is_cooling_down(delivery, runner)) continue;
    const Instance* sink = ready_sink(delivery.sink, runner, delivery.session);
    const auto has_it_already = [&](const Delivery& other) {
      return other.sink == sink && other.finding == delivery.finding;
    };
    if (sink != delivery.sink &&
        (sink == nullptr || delivery.finding.null() || std::ranges::any_of(deliveries, has_it_already)))
      continue;
    delivery.sink = sink;
    if (sink->about()["speaks"].flag()) {
      post(deliver(delivery, runner), runner, outbox);
    } else {
      slow.push_back(delivery);
    }
  }
  return slow;
}

Failures deliver_slowly(const std::vector<Delivery>& deliveries, Runner& runner) {
  // Each sink goes at its own pace, so one that hangs keeps no other waiting.
  std::map<const Instance*, std::future<std::string>> outcomes;
  const auto deliver_all = [&](const Instance* sink) -> std::string {
    const auto job = [&] {
      for (const auto& delivery : deliveries) {
        if (delivery.sink != sink) continue;
        deliver(delivery, runner);
        if (runner.failures().contains(sink->key)) return os::Work{runner.failures().at(sink->key)};
      }
      return os::Work{};
    };
    const os::WorkerEnd end = os::run_worker(job, os::Deadline(2 * slow_sink_limit), slow_sink_limit);
    if (end.output) return *end.output;
    runner.wiring().record_failure(sink->key, "it " + end.fate);
    return runner.wiring().describe_failure(*sink, "it " + end.fate);
  };
  for (const auto& delivery : deliveries) {
    if (!outcomes.contains(delivery.sink))
      outcomes[delivery.sink] = std::async(std::launch::async, deliver_all, delivery.sink);
  }
  Failures failures;
  for (auto& [sink, outcome] : outcomes) {
    if (const std::string failure = outcome.get(); !failure.empty())
      failures.emplace(sink->key, runner.redact(failure));
  }
  return failures;
}

}  // namespace canary

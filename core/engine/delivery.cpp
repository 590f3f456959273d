#include "engine/delivery.hpp"

#include <future>

#include "model/abi.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

constexpr os::Milliseconds slow_sink_limit = 30'000;
constexpr os::Milliseconds failure_lasts = 600'000;
constexpr size_t most_alarms = 64;

// A delivery in the forms that a plugin sees.
struct SinkCall {
  Value finding;
  Value event;
  Value session;

  static SinkCall of(const Delivery& delivery, const Instance& sink) {
    if (!delivery.finding) return {Value(), delivery.event, delivery.session};
    const Finding& finding = *delivery.finding;
    return {to_abi(sink.gets_commands_whole() ? finding : Secrets::without_values(finding)), delivery.event,
            delivery.session};
  }

  // A slow sink carries things out of the session, so it sees no credential. Paths and ids stay as they are.
  static SinkCall masked(const Delivery& delivery, const Secrets& secrets) {
    SinkCall call = of(delivery, *delivery.sink);
    call.event = secrets.redact(call.event);
    for (const char* key : {"first_prompt", "latest_prompt", "todos", "standing_rules"}) {
      if (!call.session[key].null()) call.session.field(key) = secrets.redact(call.session[key]);
    }
    return call;
  }

  CallInputs inputs() const {
    return {.session = &session, .event = &event, .finding = finding.null() ? nullptr : &finding};
  }

  CANARY_FIELDS(finding, event, session)
};

// This is all that a worker needs to run one slow sink.
struct SlowSink {
  std::string key;
  std::string file;
  Value options;
  Value state;
  std::vector<SinkCall> calls = {};

  CANARY_FIELDS(key, file, options, state, calls)
};

// It answers with the sink's error, or with null.
void run_slow_sink(const Value& request, const worker::Parent& parent) {
  auto sink = from_value<SlowSink>(request);
  const auto call = [&](auto function, CallInputs inputs) {
    const worker::RunningPlugin running(sink.key);
    inputs.options = &sink.options;
    return call_plugin(load_plugin(sink.file), function, inputs, sink.state);
  };
  try {
    const Value prepared = call(&canary_plugin_t::prepare, {.session = &sink.calls.at(0).session});
    for (const SinkCall& each : sink.calls) {
      CallInputs inputs = each.inputs();
      inputs.prepared = &prepared;
      call(&canary_plugin_t::handle, inputs);
    }
  } catch (const std::runtime_error& error) {
    return parent.answer(error.what());
  }
  parent.answer({});
}

// The severity is part of what makes two alarms the same, so a rise in severity always gets through.
bool is_cooling_down(const Delivery& delivery, Runner& runner) {
  const double seconds = delivery.sink->options["cooldown"].real();
  if (seconds <= 0 || !delivery.finding) return false;
  const Finding& finding = *delivery.finding;
  const std::string alarm =
      text::format("{} {} {} {} ", finding.detector, finding.code, name_of(finding.severity), finding.topic);
  const int64_t now = os::now();
  auto& sent = runner.memory(*delivery.sink).sent;
  if (sent.contains(alarm) &&
      std::abs(static_cast<double>(now) - static_cast<double>(sent[alarm])) < seconds * 1000)
    return true;
  sent[alarm] = now;
  if (sent.size() > most_alarms)
    sent.erase(std::ranges::min_element(sent, {}, [](const auto& entry) { return entry.second; }));
  return false;
}

// A sink that doubts whether it can work is still tried, but its fallback is not kept waiting for that.
bool has_stand_in(const Instance& sink, const Runner& runner) {
  return sink.fallback != nullptr && runner.prepared(sink)["doubt"].is_text();
}

void post(const Value& result, bool muted, const Secrets& secrets, Outbox& outbox) {
  for (const auto& [_, letter] : result["say"]) {
    const auto audience = from_value<Audience>(letter["audience"]);
    if (audience == Audience::model) {
      outbox.put(audience, letter["text"].text(), letter["priority"].integer());
    } else if (!muted) {
      const std::string text = secrets.hide_declared(letter["text"].text());
      letter["remark"].flag() ? outbox.put_remark(text) : outbox.put(audience, text);
    }
  }
}

}  // namespace

const worker::Job slow_sink_job{.name = "slow_sink", .run = run_slow_sink};

std::vector<const Instance*> ready_sinks(const Instance* sink, Runner& runner, const Value& session) {
  std::vector<const Instance*> ready;
  for (; sink != nullptr; sink = sink->fallback) {
    const bool failed_lately = sink->fallback != nullptr &&
                               std::abs(os::now() - runner.memory(*sink).failed.value_or(0)) < failure_lasts;
    if (failed_lately || !runner.prepare(*sink, session)) continue;
    ready.push_back(sink);
    if (!has_stand_in(*sink, runner)) break;
  }
  return ready;
}

std::vector<Delivery> deliver_now(const std::vector<Delivery>& deliveries, Runner& runner, Outbox& outbox) {
  std::vector<Delivery> slow;
  for (const Delivery& delivery : deliveries) {
    if (delivery.muted && !delivery.sink->options["while_muted"].flag()) continue;
    if (is_cooling_down(delivery, runner)) continue;
    for (const Instance* sink : ready_sinks(delivery.sink, runner, delivery.session)) {
      // A fallback takes only findings, and only those that it does not get in its own right.
      const auto has_it_already = [&](const Delivery& other) {
        return other.sink == sink && other.finding == delivery.finding;
      };
      if (sink != delivery.sink && (!delivery.finding || std::ranges::any_of(deliveries, has_it_already)))
        continue;
      if (sink->description.speaks) {
        post(runner.handle(*sink, SinkCall::of(delivery, *sink).inputs()), delivery.muted, runner.secrets(),
             outbox);
      } else {
        slow.emplace_back(delivery).sink = sink;
      }
    }
  }
  return slow;
}

std::vector<Problem> deliver_slowly(const std::vector<Delivery>& deliveries, Runner& runner) {
  std::map<const Instance*, SlowSink> requests;
  for (const Delivery& delivery : deliveries) {
    const Instance& sink = *delivery.sink;
    requests.try_emplace(&sink, SlowSink{sink.key, sink.file, sink.options, runner.memory(sink).state})
        .first->second.calls.push_back(SinkCall::masked(delivery, runner.secrets()));
  }

  // Each sink goes at its own pace, so that one which hangs keeps no other waiting.
  const worker::Terms terms{.deadline = os::Deadline(2 * slow_sink_limit), .call_limit = slow_sink_limit};
  std::map<const Instance*, std::future<std::variant<Value, worker::Crash>>> outcomes;
  for (const auto& [sink, request] : requests)
    outcomes[sink] =
        std::async(std::launch::async, worker::run_once, slow_sink_job, to_value(request), terms);

  std::vector<Problem> problems;
  for (auto& [sink, future] : outcomes) {
    const auto outcome = future.get();
    const auto* crash = std::get_if<worker::Crash>(&outcome);
    if (crash == nullptr && (std::get<Value>(outcome).null() || has_stand_in(*sink, runner))) continue;
    const std::string what = crash != nullptr ? "it " + crash->how : std::get<Value>(outcome).text();
    if (crash != nullptr) runner.wiring().add_strike(sink->key, what);
    problems.push_back(runner.wiring().problem_in(*sink, runner.secrets().redact(what)));
  }
  return problems;
}

}  // namespace canary

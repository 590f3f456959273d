#include "engine/engine.hpp"

#include "engine/finding.hpp"

namespace canary {
namespace {

bool accepts(const Instance& sink, const Value& finding) {
  const Value& audiences = sink.about()["audience"];
  const Value& audience = finding["audience"];
  return (audiences.null() ? audience.is("user") : audiences.has(audience.text())) &&
         severity_rank(finding["severity"]) >= severity_rank(sink.options["min_severity"]) &&
         (!finding["repeat"].flag() || sink.options["repeats"].flag());
}

}  // namespace

void Engine::prepare(const Value& session) {
  for (const auto& pipeline : runner_.wiring().pipelines()) {
    for (const Instance* detector : pipeline.detectors) runner_.prepare(*detector, session);
  }
}

const Engine::Audience& Engine::audience_of(const Value& event) {
  const Key kind(event["kind"].text());
  const bool in_subagent = !event["agent"].text().empty();
  for (const Audience& known : audiences_[kind.bucket]) {
    if (known.in_subagent == in_subagent && same(known.kind, kind.text)) return known;
  }
  return gather(kind, in_subagent);
}

const Engine::Audience& Engine::gather(const Key& kind, bool in_subagent) {
  const auto wants = [&](const Instance& instance) {
    return runner_.events(instance).has(kind.text) && (!in_subagent || instance.about()["subagents"].flag());
  };
  Audience& audience =
      audiences_[kind.bucket].emplace_front(Audience{std::string(kind.text), in_subagent, {}, {}});
  for (const Pipeline& pipeline : runner_.wiring().pipelines()) {
    for (const Instance* detector : pipeline.detectors) {
      if (wants(*detector)) audience.stops.push_back({&pipeline, detector, &verdicts_[detector->number]});
    }
  }
  for (const Instance& instance : runner_.wiring().instances()) {
    if (instance.about()["role"].is("sink") && wants(instance)) audience.sinks.push_back(&instance);
  }
  return audience;
}

Value Engine::feed(const Value& event, const Value& session) {
  const Audience& audience = audience_of(event);
  Value findings = Value::list();
  const Pipeline* ended = nullptr;
  ++events_;
  for (const auto& [pipeline, detector, latest] : audience.stops) {
    if (pipeline == ended) continue;
    Verdict& verdict = *latest;
    if (verdict.event != events_) {
      verdict = {.event = events_, .first = findings.size()};
      const Value result =
          runner_.handle(*detector, {.session = &session, .event = &event, .earlier = &findings});
      verdict.skip = !result.null() && take(result, *detector, event, session, findings);
      verdict.end = findings.size();
    }
    if (verdict.skip) ended = pipeline;
    if (verdict.first == verdict.end) continue;
    for (const Instance* sink : pipeline->sinks) {
      for (size_t i = verdict.first; i < verdict.end; ++i) {
        if (routed_.emplace(i, sink).second) route(*sink, findings.at(i), event, session);
      }
    }
  }
  if (!routed_.empty()) routed_.clear();
  for (const Instance* sink : audience.sinks) route(*sink, {}, event, session);
  return findings;
}

bool Engine::take(const Value& result, const Instance& detector, const Value& event, const Value& session,
                  Value& findings) {
  const Value& health = result["health"];
  std::vector<Value> complete;
  try {
    const Value& found = result["findings"];
    if (!found.null() && !found.is_list()) throw std::runtime_error("findings must be a list");
    for (const auto& [_, finding] : found) complete.push_back(complete_finding(finding, detector.name));
    if (!health.null() && !health.is("idle") && !health.is("ok") && !health.is("broken")) {
      throw std::runtime_error("health must be one of: idle, ok, broken");
    }
  } catch (const std::runtime_error& error) {
    runner_.fail(detector, error.what());
    return false;
  }

  Value& memory = runner_.memory(detector);
  if (!result["status"].null()) memory.field("status") = runner_.redact(result["status"]);
  if (!health.null() && !memory["health"].is(health.text())) {
    memory.field("health") = health;
    Value change = Value::table({{"kind", "health"}, {"detector", detector.name}, {"health", health}});
    for (const char* key : {"agent", "replay", "time"}) change.add(key, event[key]);
    for (const Instance* sink : audience_of(change).sinks) route(*sink, {}, change, session);
  }
  for (auto& finding : complete) findings.push(std::move(finding));
  return result["skip"].flag();
}

void Engine::route(const Instance& sink, const Value& finding, const Value& event, const Value& session) {
  if (event["replay"].flag() || (!finding.null() && !accepts(sink, finding))) return;
  deliveries_.push_back({&sink, finding["audience"].is("model") ? finding : runner_.redact(finding),
                         runner_.redact(event), runner_.redact(session)});
}

std::string overall_health(const Value& memory) {
  std::string health = "idle";
  for (const auto& [_, instance] : memory) {
    if (instance["health"].is("broken")) return "broken";
    if (instance["health"].is("ok")) health = "ok";
  }
  return health;
}

}  // namespace canary

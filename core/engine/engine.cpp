#include "engine/engine.hpp"

#include <set>

#include "model/abi.hpp"
#include "plugins/messages.hpp"
#include "util/fields.hpp"

namespace canary {
namespace {

// In a scan, each call follows its moment, so the two share a table.
constexpr size_t tool_call_kind = 3;
static_assert(event_kinds[tool_call_kind] == "tool_call");

}  // namespace

void Engine::prepare(const Value& session) {
  for (const Pipeline& pipeline : runner_.wiring().pipelines()) {
    for (const Instance* detector : pipeline.detectors) {
      if (detector->description.prepares) runner_.prepare(*detector, session);
    }
  }
}

// A detector may be in several pipelines. It runs once, and each sink gets its findings once.
std::vector<Finding> Engine::feed(const Event& event, const Value& session, bool follows_its_moment) {
  Value& shown = shown_events_.at(event.as<BeforeTool>() != nullptr ? tool_call_kind : event.kind());
  follows_its_moment ? shown.field("kind").assign(event_kinds[tool_call_kind]) : rewrite(shown, event);
  Pass pass{event, shown, session};
  asked_to_wait_ = false;
  std::vector<Finding> findings;
  verdicts_.assign(runner_.wiring().instances().size(), std::nullopt);
  std::set<std::pair<const Finding*, const Instance*>> routed;
  for (const Pipeline& pipeline : runner_.wiring().pipelines()) {
    for (const Instance* detector : pipeline.detectors) {
      if (!runner_.wants(*detector, event)) continue;
      std::optional<Verdict>& verdict = verdicts_[detector->number];
      if (!verdict) {
        verdict = ask(*detector, pass);
        std::ranges::copy(verdict->findings, std::back_inserter(findings));
      }
      for (const Finding& finding : verdict->findings) {
        for (const auto* sinks : {&pipeline.sinks, &detector->subscribers}) {
          for (const Instance* sink : *sinks) {
            if (sink->takes(finding) && routed.emplace(&finding, sink).second) route(*sink, finding, pass);
          }
        }
      }
      if (verdict->ends_pipeline) break;
    }
  }
  route_event(pass);
  return findings;
}

Engine::Verdict Engine::ask(const Instance& detector, Pass& pass) {
  const Value result =
      runner_.handle(detector, {.session = &pass.session, .event = &pass.shown, .earlier = &pass.earlier});
  if (result.null()) return {};
  Verdict verdict{{}, result["skip"].flag()};
  const auto health = enum_named<Health>(result["health"].text());
  try {
    const Value& reported = result["findings"];
    if (!reported.null() && !reported.is_list()) throw std::runtime_error("findings must be a list");
    for (const auto& [_, finding] : reported)
      verdict.findings.push_back(finding_from_abi(finding, detector.name));
    if (!result["health"].null() && !health)
      throw std::runtime_error("health must be one of: idle, ok, broken");
    if (!result["ask"].null()) note_inquiry(detector, result["ask"], pass);
  } catch (const std::runtime_error& error) {
    runner_.fail(detector, error.what());
    return {};
  }

  if (!result["status"].null())
    runner_.memory(detector).status = runner_.secrets().hide_declared(result["status"]);
  asked_to_wait_ = asked_to_wait_ || result["wait"].flag();
  if (health) note_health(detector, *health, pass);
  for (const Finding& finding : verdict.findings) pass.earlier.push(to_abi(finding));
  std::optional<Secrets> for_quotes;
  for (Finding& finding : verdict.findings) {
    if (pass.event.replay || finding.audience != Audience::user) continue;
    const Value& configured = detector.options["codes"][finding.code];
    finding.about = configured.is_table() ? configured : about_code(load_plugin(detector.file), finding.code);
    // A detector that does not list its commands most likely quotes the one at hand.
    if (finding.commands.empty() && !finding.is_level() && pass.shown["action"].is("command"))
      finding.commands.push_back(pass.shown["target"].text());
    // It takes time to learn the credentials of an event, and a finding about the context's size quotes none.
    if (!finding.is_level() && !for_quotes)
      for_quotes =
          runner_.secrets().for_quotes_from(pass.shown).for_quotes_from(runner_.memory(detector).state);
    finding = (for_quotes ? *for_quotes : runner_.secrets()).redact(std::move(finding));
  }
  return verdict;
}

void Engine::note_inquiry(const Instance& detector, const Value& asked, const Pass& pass) {
  constexpr size_t longest_prompt = 100'000;
  if (!detector.description.asks_model) throw std::runtime_error("to ask the model, it must set asks_model");
  if (!asked["prompt"].is_text() || !asked["schema"]["type"].is("object") ||
      asked["prompt"].text().size() > longest_prompt)
    throw std::runtime_error("a question needs a prompt of at most 100 KB, and the schema of an object");
  // An answer that brought a new question could go on for ever.
  if (pass.event.replay || pass.event.as<ModelAnswer>() != nullptr || !pass.session["can_ask"].flag()) return;
  const Value question = Value::table(
      {{"system", asked["system"].text()}, {"prompt", asked["prompt"]}, {"schema", asked["schema"]}});
  inquiries_.emplace_back(Inquiry{detector.name, question, asked["note"], pass.event.line, pass.event.time},
                          pass.shown);
}

std::vector<Inquiry> Engine::take_inquiries() {
  std::vector<Inquiry> masked;
  for (auto& [inquiry, event] : std::exchange(inquiries_, {})) {
    const Secrets secrets = runner_.secrets().for_quotes_from(event);
    for (const char* key : {"system", "prompt"})
      inquiry.question.field(key) = secrets.redact(inquiry.question[key].text());
    masked.push_back(std::move(inquiry));
  }
  return masked;
}

Value Engine::listed_rules(const Value& session) {
  const Event event{ListRules{}};
  const Value shown = to_abi(event);
  Value rules;
  for (const Instance& instance : runner_.wiring().instances()) {
    if (instance.role != Role::detector || !runner_.wants(instance, event)) continue;
    const Value result = runner_.handle(instance, {.session = &session, .event = &shown});
    for (const auto& [_, finding] : result["findings"]) rules.push(finding["fields"]);
  }
  return rules;
}

void Engine::note_health(const Instance& detector, Health health, const Pass& pass) {
  if (std::exchange(runner_.memory(detector).health, health) == health) return;
  const Event change{.body = HealthChange{detector.name, health},
                     .time = pass.event.time,
                     .replay = pass.event.replay,
                     .agent = pass.event.agent};
  route_event({change, to_abi(change), pass.session});
}

void Engine::route_event(const Pass& pass) {
  for (const Instance& instance : runner_.wiring().instances()) {
    if (instance.role == Role::sink && runner_.wants(instance, pass.event))
      route(instance, std::nullopt, pass);
  }
}

void Engine::route(const Instance& sink, std::optional<Finding> finding, const Pass& pass) {
  if (pass.event.replay) return;
  const Secrets& secrets = runner_.secrets();
  deliveries_.push_back(
      {&sink, std::move(finding), secrets.hide_declared(pass.shown), secrets.hide_declared(pass.session)});
}

void Engine::send_outside(const Finding& finding, const Value& session) {
  for (const Instance* sink : runner_.wiring().sinks_in_use()) {
    const bool is_outside = !sink->description.speaks || sink->options["while_muted"].flag();
    if (is_outside && sink->takes(finding))
      deliveries_.push_back({sink, finding, Value::table(), runner_.secrets().hide_declared(session)});
  }
}

void Engine::drop_undelivered_findings() {
  std::erase_if(deliveries_, [](const Delivery& delivery) { return delivery.finding.has_value(); });
}

}  // namespace canary

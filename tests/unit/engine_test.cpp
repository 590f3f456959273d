#include "engine/delivery.hpp"
#include "testing.hpp"

using namespace canary;

namespace {

struct Bench {
  explicit Bench(const std::string& toml)
      : config(Config::load(
            scratch.write("canary.toml", "extends = 'none'\n" + text::replace(toml, "@", TEST_PLUGINS)))) {}

  // "detector>sink" for each delivery.
  std::string route(const Event& event) {
    findings = engine.feed(event, Value::table());
    std::string out;
    for (const auto& delivery : engine.take_deliveries())
      out += text::format("{}>{} ", delivery.finding.value_or(Finding()).detector, delivery.sink->name);
    return out;
  }

  const Value& state_of(const std::string& key) const { return engine.runner().memories().at(key).state; }

  Scratch scratch;
  Config config;
  Wiring wiring{config, Wiring::Scope::pipelines};
  Engine engine{Runner(wiring, {})};
  std::vector<Finding> findings;
};

const char* const two_pipelines = R"(
  [pipelines.z]
  detectors = ["shared", "late"]
  sinks = ["one", "two"]
  [pipelines.a]
  detectors = ["shared", "gate", "late"]
  sinks = ["one", "three"]
  [detectors]
  shared.type = "@/echo.so"
  late.type = "@/echo.so"
  gate = { type = "@/echo.so", skip = true, severity = "debug" }
  [sinks]
  one.type = "system_message"
  two.type = "system_message"
  three.type = "system_message"
)";

Event prompt() {
  return {BeforePrompt{"hi"}};
}

}  // namespace

TEST_CASE("an instance runs once, and reaches once each the sinks of the pipelines that got to it") {
  Bench bench(two_pipelines);
  CHECK(bench.config.problems().empty());
  CHECK(bench.route(prompt()) == "shared>one shared>three shared>two late>one late>two ");
  CHECK(bench.state_of("detectors.shared")["count"].integer() == 1);
}

TEST_CASE("history updates state and reaches no sink") {
  Bench bench(two_pipelines);
  CHECK(bench.route({.body = BeforePrompt{}, .replay = true}).empty());
  CHECK(bench.state_of("detectors.late")["count"].integer() == 1);
}

TEST_CASE("a finding goes only to sinks for its audience") {
  Bench bench(R"(
    pipelines.p = { detectors = ["user", "model"], sinks = ["system_message", "additional_context"] }
    detectors.user.type = "@/echo.so"
    detectors.model = { type = "@/echo.so", audience = "model" }
  )");
  CHECK(bench.route(prompt()) == "user>system_message model>additional_context ");
}

TEST_CASE("a detector that throws loses its verdict and its change of state, and no more") {
  Bench bench(R"(
    pipelines.p = { detectors = ["faulty", "counter"], sinks = ["system_message"] }
    detectors.faulty.type = "@/faulty.so"
    detectors.counter.type = "@/counter.so"
  )");
  CHECK(bench.route(prompt()) == "counter>system_message ");
  CHECK(bench.route(prompt()) == "counter>system_message ");
  CHECK(bench.findings.at(0).message == "prompt 2");
  CHECK(bench.state_of("detectors.faulty").null());
  CHECK(bench.engine.runner().problems().size() == 1);
}

TEST_CASE("text for the model is trimmed from the lowest priority") {
  Outbox outbox;
  outbox.put(Audience::model, std::string(9000, 'h'), 100);
  outbox.put(Audience::user, "for the user");
  outbox.put(Audience::model, std::string(3000, 'r'));
  outbox.put(Audience::model, std::string(3000, 'r'));
  const std::string taken = outbox.take(Audience::model, 10'000);
  CHECK(taken.starts_with(std::string(3000, 'r') + "\n\nhhh"));
  CHECK(text::length(taken) <= 10'000);
  CHECK(text::length(taken) > 9900);
  CHECK(outbox.take(Audience::model, 10'000).empty());
  CHECK(outbox.take(Audience::user, 10'000) == "for the user");
}

// Runs a config's [[tests]]: events go through the detectors, with no sinks and no stored state.
#include "claude/tools.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "config/options.hpp"
#include "config/paths.hpp"
#include "engine/finding.hpp"
#include "session/session.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

using text::join;

// With what a transcript would have given it.
Value completed(Value event, const Value& facts) {
  const Value& kinds = event_kinds();
  const std::string kind = event["kind"].text();
  if (!kinds.has(kind))
    throw std::runtime_error(join("there is no kind of event \"", kind, "\"; ", suggest(kind, kinds)));
  const auto imply = [&](const char* key, const Value& value) {
    if (event[key].null()) event.field(key) = value;
  };
  imply("agent", "");
  if (kind.ends_with("prompt")) imply("origin", "person");
  if (kind == "reply") imply("empty", text::trim(event["text"].text()).empty());
  if ((kind == "tool_call" || kind == "before_tool") && event["action"].null()) claude::describe_call(event);
  if (kind == "tool_result") imply("print", text::fingerprint(event["text"].text()));
  if (kind == "usage") imply("previous", facts["tokens"]);
  return event;
}

bool fits(const Value& found, const Value& wanted, bool is_message = false) {
  if (is_message) return text::contains(found.text(), wanted.text());
  if (!wanted.is_table()) return found == wanted;
  for (const auto& [key, value] : wanted) {
    if (!fits(found[key], value, key == "message")) return false;
  }
  return true;
}

Value findings_of(const Value& test, const Config& config, const Wiring& wiring) {
  SessionState state;
  state.id = "test";
  state.project = paths::project();
  Session session(std::move(state), config, wiring, {.read_only = true, .can_instruct = true});
  Value facts = session.facts();
  facts.field("window") = config["window"].null() ? Value(200'000) : config["window"];
  facts.field("window_guessed") = false;
  for (const auto& [key, value] : test["session"]) facts.field(key) = value;

  Value findings = Value::list();
  for (const auto& [_, given] : test["events"]) {
    Value event = completed(given, facts);
    session.state.progress.read(event);
    if (event["kind"].is("usage") || event["kind"].is("compaction")) facts.field("tokens") = event["tokens"];
    for (const auto& [unused, finding] : session.engine.feed(event, facts))
      findings.push(session.runner.redact(finding));
  }
  for (const auto& [_, failure] : session.runner.failures())
    throw std::runtime_error(session.runner.redact(failure));
  return findings;
}

// Throws for the first thing that is not as expected.
void check(const Value& test, Value findings) {
  std::string all;
  for (const auto& [_, finding] : findings)
    all += join("\n    found ", finding["severity"].text(), " ", finding["code"].text(), ": ",
                text::clip(finding["message"].text(), 200));
  for (const auto& [_, expected] : test["expect"]) {
    const Value wanted = expected.is_table() ? expected : Value::table({{"code", expected}});
    size_t at = 0;
    while (at < findings.size() && !fits(findings.at(at), wanted)) ++at;
    if (at == findings.size())
      throw std::runtime_error(
          join("expected ", to_json(expected), all.empty() ? ", but found nothing" : all));
    findings.erase(at);
  }
  for (const auto& [_, finding] : findings) {
    if (finding["audience"].is("user") && !finding["severity"].is("debug"))
      throw std::runtime_error(join("did not expect ", finding["code"].text(), all));
  }
}

Config load(const std::string& file) {
  return file.empty() ? Config::for_project(paths::project()) : Config::load(file);
}

// Gives the faults of the config, or of one test. Each has a worker, so that a crash fails it alone.
std::string run(const std::string& file, std::optional<size_t> index) {
  const auto job = [&](const Casualties& casualties) -> os::Work {
    Config config = load(file);
    const Wiring wiring(config, Wiring::Scope::detectors, casualties);
    os::Work work;
    for (const auto& problem : config.problems()) work.output += problem + "\n";
    if (!index || !work.output.empty()) return work;
    try {
      check(config["tests"].at(*index), findings_of(config["tests"].at(*index), config, wiring));
    } catch (const std::runtime_error& error) {
      work.output = error.what();
    }
    return work;
  };
  return std::string(text::trim(supervise(job, os::Deadline(600'000), 2000)));
}

}  // namespace

int test(const std::string& file) {
  const Config config = load(file);
  const Value& tests = config["tests"];
  std::string faults = run(file, std::nullopt);
  if (faults.empty() && tests.size() == 0)
    faults = config.path() + ":1: there is no [[tests]] table; add one";
  if (!faults.empty()) {
    print_error(faults);
    return 1;
  }
  size_t failed = 0;
  for (size_t i = 0; i < tests.size(); ++i) {
    const std::string name =
        tests.at(i)["name"].is("") ? "test " + std::to_string(i + 1) : tests.at(i)["name"].text();
    const std::string failure = run(file, i);
    failed += failure.empty() ? 0U : 1U;
    failure.empty()
        ? print("ok  " + name)
        : print_error(join(config.place("tests." + std::to_string(i)), ": FAILED ", name, ": ", failure));
  }
  print(join(std::to_string(tests.size() - failed), " passed, ", std::to_string(failed), " failed."));
  return failed == 0 ? 0 : 1;
}

}  // namespace canary::cli

#include "drivers/test.hpp"

#include "drivers/scan/transcript.hpp"
#include "drivers/test_events.hpp"
#include "drivers/workspace.hpp"
#include "model/abi.hpp"
#include "util/fields.hpp"
#include "util/file_name.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

std::vector<Finding> findings_in(const std::string& transcript, const Workspace& workspace) {
  std::vector<Finding> findings;
  const Scanned scanned = scan_transcript(
      transcript, workspace, {.on_alarm = [&](const Alarm& alarm) { findings.push_back(alarm.finding); }});
  if (!scanned.problems.empty()) throw std::runtime_error(scanned.problems.front());
  return findings;
}

std::vector<Finding> findings_of(const Value& test, const Workspace& workspace) {
  Session session = workspace.open_trial(true);
  const Value& window = workspace.config()["window"];
  Value assumed = Value::table({{"window", window.null() ? Value(200'000) : window},
                                {"window_guessed", false},
                                {"compact_at", session.facts().window.compact_at}});
  for (const auto& [key, value] : test["session"]) assumed.field(key) = value;
  session.assume(assumed);

  std::vector<Finding> findings;
  for (size_t i = 0; i < test["events"].size(); ++i) {
    for (Event& event : events_of(test["events"].at(i), session.shown_facts(), "step" + std::to_string(i))) {
      // A size that the test gives holds only until an event changes it.
      if (event.as<Usage>() != nullptr || event.as<Compaction>() != nullptr) assumed.remove("tokens");
      session.assume(assumed);
      for (const Finding& finding : session.take(std::move(event)))
        findings.push_back(session.runner().secrets().redact(finding));
    }
  }
  if (const auto problems = session.runner().problems(); !problems.empty())
    throw std::runtime_error(problems.front().text());
  return findings;
}

// A message needs only to contain what is wanted, and a table needs only the wanted keys.
bool is_as_wanted(const Value& found, const Value& wanted, bool is_message = false) {
  if (is_message) return text::contains(found.text(), wanted.text());
  if (!wanted.is_table()) return found == wanted;
  for (const auto& [key, value] : wanted) {
    if (!is_as_wanted(found[key], value, key == "message")) return false;
  }
  return true;
}

// It gives the first thing that is not as expected, or "".
std::string compare(std::vector<Finding> findings, const Value& expectations) {
  std::string all;
  for (const Finding& finding : findings) {
    all += text::format("\n    found {} {}: {}", name_of(finding.severity), finding.code,
                        text::clip(finding.message, 200));
  }
  for (const auto& [_, expected] : expectations) {
    const Value wanted = expected.is_table() ? expected : Value::table({{"code", expected}});
    const auto found = std::ranges::find_if(
        findings, [&](const Finding& each) { return is_as_wanted(to_abi(each), wanted); });
    if (found == findings.end())
      return "expected " + to_json(expected) + (all.empty() ? ", but found nothing" : all);
    findings.erase(found);
  }
  for (const Finding& finding : findings) {
    if (finding.audience == Audience::user && finding.severity != Severity::debug)
      return "did not expect " + finding.code + all;
  }
  return "";
}

std::string run_test(const Workspace& workspace, const Value& index) try {
  std::string problems;
  for (const Problem& problem : workspace.config().problems()) problems += problem.text() + "\n";
  if (index.null() || !problems.empty()) return problems;
  const Value& test = workspace.config()["tests"].at(static_cast<size_t>(index.integer()));
  if (test["transcript"].is("") == (test["events"].size() == 0))
    return "give it either events or a transcript";
  if (!test["transcript"].is("") && test["session"].size() > 0)
    return "a transcript brings its own facts; take session out";
  const std::string folder = workspace.config().folder(text::format("tests.{}", index.integer()));
  std::vector<Finding> findings =
      test["transcript"].is("") ? findings_of(test, workspace)
                                : findings_in(pathname::from(folder, test["transcript"].text()), workspace);
  const std::string& only = test["only"].text();
  std::erase_if(findings, [&](const Finding& one) {
    return !only.empty() && one.detector != only && !one.fields["rule"].is(only);
  });
  return compare(std::move(findings), test["expect"]);
} catch (const std::runtime_error& error) {
  return error.what();
}

void test(const Value& request, const worker::Parent& parent) {
  const Workspace workspace(load_config(from_value<FileName>(request["file"]).path), Wiring::Scope::detectors,
                            parent.crashes);
  parent.answer(text::trim(run_test(workspace, request["index"])));
}

}  // namespace

const worker::Job test_job{.name = "test", .run = test};

ConfigTests::ConfigTests(std::string file) : file_(std::move(file)), config_(load_config(file_)) {}

std::string ConfigTests::name_of(size_t index) const {
  const std::string& given = config_["tests"].at(index)["name"].text();
  return given.empty() ? text::format("test {}", index + 1) : given;
}

std::string ConfigTests::run(size_t index) const {
  const std::string why = run_in_worker(index);
  const Place place = config_.place(text::format("tests.{}", index));
  return why.empty() ? "" : text::format("{}:{}: FAILED {}: {}", place.file, place.line, name_of(index), why);
}

// Each test has a worker of its own, so that a crash fails that test alone.
std::string ConfigTests::run_in_worker(std::optional<size_t> index) const {
  const Value request = Value::table({{"file", to_value(FileName{file_})}, {"index", index}});
  return worker::run(test_job, request, {.deadline = os::Deadline(600'000), .call_limit = 2000}).text();
}

}  // namespace canary

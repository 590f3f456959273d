#include "drivers/test.hpp"

#include "config/options.hpp"
#include "drivers/workspace.hpp"
#include "model/abi.hpp"
#include "util/fields.hpp"
#include "util/file_name.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

// A test names only the tool and its input, unless it says itself what the call does.
void describe(ToolCall& call, const Value& table) {
  if (!table["action"].null()) return;
  ToolCall described = default_client().describe_call(call.tool, call.input, call.folder);
  described.message = call.message;
  described.id = call.id;
  call = std::move(described);
}

// It reads an event of a test, and adds what a transcript would have given it.
Event read_event(const Value& table, const Value& facts) {
  auto event = event_from_abi(table);
  if (!event) {
    const std::string& kind = table["kind"].text();
    throw std::runtime_error(
        text::format("there is no kind of event \"{}\"; {}", kind, suggest(kind, to_value(event_kinds))));
  }
  EventBody& body = event->body;
  if (auto* reply = std::get_if<Reply>(&body)) reply->empty = text::trim(reply->text).empty();
  if (auto* call = std::get_if<ToolCall>(&body)) describe(*call, table);
  if (auto* moment = std::get_if<BeforeTool>(&body)) describe(moment->call, table);
  if (auto* result = std::get_if<ToolResult>(&body)) result->print = text::fingerprint(result->text);
  if (auto* usage = std::get_if<Usage>(&body)) usage->previous = unless_zero(facts["tokens"].integer());
  return std::move(*event);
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
  for (const auto& [_, table] : test["events"]) {
    Event event = read_event(table, session.shown_facts());
    // A size that the test gives holds only until an event changes it.
    if (event.as<Usage>() != nullptr || event.as<Compaction>() != nullptr) assumed.remove("tokens");
    session.assume(assumed);
    for (const Finding& finding : session.take(std::move(event)))
      findings.push_back(session.runner().secrets().redact(finding));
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
  return compare(findings_of(test, workspace), test["expect"]);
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

// Each test has a worker of its own, so that a crash fails that test alone.
std::string ConfigTests::run_in_worker(std::optional<size_t> index) const {
  const Value request = Value::table({{"file", to_value(FileName{file_})}, {"index", index}});
  return worker::run(test_job, request, {.deadline = os::Deadline(600'000), .call_limit = 2000}).text();
}

}  // namespace canary

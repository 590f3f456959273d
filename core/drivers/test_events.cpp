#include "drivers/test_events.hpp"

#include <stdexcept>

#include "clients/reading.hpp"
#include "clients/registry.hpp"
#include "config/options.hpp"
#include "model/abi.hpp"
#include "util/fields.hpp"
#include "util/format.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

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

// It adds what a transcript would have given the event.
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

ToolCall call_of(const Value& step, const std::string& project) {
  const auto describe = [&](const char* tool, Value input) {
    return default_client().describe_call(tool, std::move(input), project);
  };
  const Value path = pathname::from(project, step["read"].text() + step["write"].text());
  if (step["run"].is_text()) return describe("Bash", Value::table({{"command", step["run"]}}));
  if (step["read"].is_text()) return describe("Read", Value::table({{"file_path", path}}));
  if (!step["write"].is_text())
    throw std::runtime_error("an event needs a kind, or one of the keys prompt, run, read, write and reply");
  // A Write would be compared with the file on the disk, which a test must not depend on.
  const bool is_edit = step["old"].is_text();
  ToolCall call = describe(
      "Edit", Value::table({{"file_path", path}, {"old_string", step["old"]}, {"new_string", step["text"]}}));
  if (!is_edit) call.removed = "(the file as it was)";
  return call;
}

}  // namespace

std::vector<Event> events_of(const Value& table, const Value& facts, const std::string& id) {
  if (!table["kind"].null()) return {read_event(table, facts)};
  if (const Value& words = table["prompt"]; words.is_text())
    return {{BeforePrompt{words.text()}}, {Prompt{words.text()}}};
  if (const Value& words = table["reply"]; words.is_text())
    return {{Reply{.text = words.text(), .stop_reason = "end_turn", .empty = false}}};
  ToolCall call = call_of(table, facts["project"].text());
  call.branch = table["branch"].text();
  ToolResult result = command_result(table["output"].text(), table["fails"].flag() ? 1 : 0);
  call.id = result.id = id;
  return {{BeforeTool{call}}, {call}, {std::move(result)}};
}

}  // namespace canary

#include "claude/progress.hpp"

#include "util/strings.hpp"

namespace canary::claude {
namespace {

constexpr size_t most_pending = 32;
constexpr size_t most_files = 50;
constexpr size_t most_todos = 30;
constexpr size_t longest = 300;

}  // namespace

bool Progress::read(Value& event) {
  const Value& kind = event["kind"];
  if (kind.is("tool_call")) return note_call(event);
  if (!kind.is("tool_result")) return false;
  Value call = pending.take(event["id"].text());
  if (!call.is_table()) return false;
  const bool changed = !event["error"].flag() && note_success(call, event["text"]);
  if (!call["subject"].null()) call.remove("subject");
  event.take_members(std::move(call));
  return changed;
}

bool Progress::note_call(const Value& call) {
  const Value& input = call["input"];
  if (pending.size() >= most_pending) pending.erase(0);
  const Value& tool = call["tool"];
  Value& kept = pending.field(call["id"].text()) = {};
  kept.add("tool", tool);
  kept.add("action", call["action"]);
  kept.add("network", call["network"]);
  kept.add("target", text::clip(call["target"].text(), longest));
  if (tool.is("TaskCreate")) kept.add("subject", text::clip(input["subject"].text(), longest));

  if (tool.is("TaskUpdate")) {
    const std::string& id = input["taskId"].text();
    if (input["subject"].is_text() && !todos[id].null())
      todos.field(id) = text::clip(input["subject"].text(), longest);
    if (input["status"].is("completed") || input["status"].is("deleted")) todos.remove(id);
    return true;
  }
  if (!tool.is("TodoWrite")) return false;
  todos = Value::table();
  for (const auto& [_, todo] : input["todos"]) {
    if (todo["status"].is("completed") || todos.size() >= most_todos) continue;
    todos.add("todo " + std::to_string(todos.size()), text::clip(todo["content"].text(), longest));
  }
  return true;
}

bool Progress::note_success(const Value& call, const Value& outcome) {
  // "Task #3 created successfully: …"
  if (call["subject"].is_text() && outcome.text().starts_with("Task #") && todos.size() < most_todos) {
    const std::string& result = outcome.text();
    todos.field(result.substr(6, result.find(' ', 6) - 6)) = call["subject"];
    return true;
  }
  const std::string& file = call["target"].text();
  if (!call["action"].is("write") || file.empty()) return false;
  if (changed_files.at(changed_files.size() - 1).is(file)) return false;
  for (size_t i = changed_files.size(); i-- > 0;) {
    if (changed_files.at(i).text() == file) changed_files.erase(i);
  }
  if (changed_files.size() >= most_files) changed_files.erase(0);
  changed_files.push(file);
  return true;
}

}  // namespace canary::claude

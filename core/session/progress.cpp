#include "session/progress.hpp"

#include <algorithm>

#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t most_pending = 32;
constexpr size_t most_files = 50;
constexpr size_t most_todos = 30;
constexpr size_t longest = 300;

auto find_id(auto& entries, const std::string& id) {
  return std::ranges::find_if(entries, [&](const auto& entry) { return entry.first == id; });
}

void put(auto& entries, const std::string& id, auto content) {
  if (const auto known = find_id(entries, id); known != entries.end()) {
    known->second = std::move(content);
  } else {
    entries.emplace_back(id, std::move(content));
  }
}

}  // namespace

bool Progress::follow(Event& event) {
  if (const auto* call = event.as<ToolCall>()) {
    note_call(*call);
    return !std::holds_alternative<std::monostate>(call->todo_change);
  }
  auto* result = std::get_if<ToolResult>(&event.body);
  if (result == nullptr) return false;
  note_result(*result);
  return !result->new_todo_id.empty() || (result->use && result->use->action == ToolAction::write);
}

void Progress::note_call(const ToolCall& call) {
  Pending pending{call.use, std::nullopt};
  pending.use.target = text::clip(call.use.target, longest);
  if (const auto* add = std::get_if<AddTodo>(&call.todo_change))
    pending.new_todo = text::clip(add->text, longest);
  if (pending_.size() >= most_pending) pending_.erase(pending_.begin());
  put(pending_, call.id, std::move(pending));

  if (const auto* edit = std::get_if<EditTodo>(&call.todo_change)) edit_todo(*edit);
  if (const auto* set = std::get_if<SetTodos>(&call.todo_change)) {
    todos_.clear();
    for (size_t i = 0; i < std::min(set->open.size(), most_todos); ++i)
      todos_.emplace_back("todo " + std::to_string(i), text::clip(set->open[i], longest));
  }
}

void Progress::note_result(ToolResult& result) {
  const auto found = find_id(pending_, result.id);
  if (found == pending_.end()) return;
  const Pending call = std::move(found->second);
  pending_.erase(found);
  result.use = call.use;

  if (result.error) return;
  if (call.new_todo && !result.new_todo_id.empty() && todos_.size() < most_todos)
    put(todos_, result.new_todo_id, *call.new_todo);
  if (call.use.action == ToolAction::write && !call.use.target.empty()) note_changed_file(call.use.target);
}

void Progress::edit_todo(const EditTodo& edit) {
  const auto todo = find_id(todos_, edit.id);
  if (todo == todos_.end()) return;
  if (edit.text) todo->second = text::clip(*edit.text, longest);
  if (edit.closes) todos_.erase(todo);
}

void Progress::note_changed_file(const std::string& file) {
  std::erase(changed_files_, file);
  if (changed_files_.size() >= most_files) changed_files_.erase(changed_files_.begin());
  changed_files_.push_back(file);
}

void Progress::redact(const Secrets& secrets) {
  for (auto& [_, call] : pending_) {
    call.use.target = secrets.redact(call.use.target);
    if (call.new_todo) call.new_todo = secrets.redact(*call.new_todo);
  }
}

std::vector<std::string> Progress::open_todos() const {
  std::vector<std::string> texts;
  texts.reserve(todos_.size());
  for (const auto& [_, text] : todos_) texts.push_back(text);
  return texts;
}

}  // namespace canary

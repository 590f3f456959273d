#include "session/progress.hpp"

#include <algorithm>

#include "os/system.hpp"
#include "shell/shell.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t most_pending = 64;
constexpr size_t most_files = 50;
constexpr size_t most_todos = 100;
constexpr size_t most_closed_todos = 100;
constexpr size_t longest = 300;

auto find_id(auto& entries, const std::string& id) {
  return std::ranges::find_if(entries, [&](const auto& entry) { return entry.first == id; });
}

// If there are `most` already, the oldest gives way.
void put(auto& entries, const std::string& id, auto content, size_t most) {
  if (const auto known = find_id(entries, id); known != entries.end()) {
    known->second = std::move(content);
    return;
  }
  if (entries.size() >= most) entries.erase(entries.begin());
  entries.emplace_back(id, std::move(content));
}

// A command also writes logs and scratch files, which are no part of the work.
std::vector<std::string> changed_through_shell(const ToolCall& call) {
  std::vector<std::string> paths = shell::changed_paths(call.as_bash(), {call.folder, os::variable("HOME")});
  std::erase_if(paths, [&](const std::string& path) {
    const bool is_scratch = pathname::is_temporary(path) && !path.starts_with(call.folder + "/");
    return is_scratch || path.size() > longest;
  });
  paths.resize(std::min(paths.size(), most_files));
  return paths;
}

}  // namespace

bool Progress::follow(Event& event, bool parse_commands) {
  if (const auto* call = event.as<ToolCall>()) {
    note_call(*call, parse_commands);
    return !std::holds_alternative<std::monostate>(call->todo_change);
  }
  if (const auto* batch = event.as<AfterTools>(); batch != nullptr && !batch->calls.empty()) {
    const std::string& id = batch->calls.back().call.id;
    awaited_result_ = id == last_result_ ? "" : id;
  }
  if (event.as<Prompt>() != nullptr) awaited_result_.clear();
  auto* result = std::get_if<ToolResult>(&event.body);
  return result != nullptr && note_result(*result);
}

void Progress::note_call(const ToolCall& call, bool parse_commands) {
  Pending pending{call.use};
  pending.use.target = text::clip(call.use.target, longest);
  pending.use.delegates = text::clip(call.use.delegates, longest);
  if (parse_commands && call.use.action == ToolAction::command)
    pending.shell_changes = changed_through_shell(call);
  if (const auto* add = std::get_if<AddTodo>(&call.todo_change))
    pending.new_todo = text::clip(add->text, longest);
  // In a long batch, a call that brings outside content is the last to be forgotten.
  if (pending_.size() >= most_pending) {
    const auto plain =
        std::ranges::find_if(pending_, [](const auto& one) { return !one.second.use.outside; });
    if (plain != pending_.end()) pending_.erase(plain);
  }
  put(pending_, call.id, std::move(pending), most_pending);

  if (const auto* edit = std::get_if<EditTodo>(&call.todo_change)) edit_todo(*edit);
  if (const auto* set = std::get_if<SetTodos>(&call.todo_change)) {
    todos_.clear();
    for (size_t i = 0; i < std::min(set->open.size(), most_todos); ++i)
      todos_.emplace_back("todo " + std::to_string(i), text::clip(set->open[i], longest));
  }
}

bool Progress::note_result(ToolResult& result) {
  last_result_ = result.id;
  if (awaited_result_ == result.id) awaited_result_.clear();
  const auto found = find_id(pending_, result.id);
  if (found == pending_.end()) return false;
  const Pending call = std::move(found->second);
  pending_.erase(found);
  result.use = call.use;

  if (result.error) return false;
  if (call.new_todo && !result.new_todo_id.empty())
    put(todos_, result.new_todo_id, *call.new_todo, most_todos);
  const bool writes = call.use.action == ToolAction::write && !call.use.target.empty();
  if (writes) note_changed_file(call.use.target);
  for (const std::string& path : call.shell_changes) note_changed_file(path);
  return writes || call.new_todo || !call.shell_changes.empty();
}

void Progress::edit_todo(const EditTodo& edit) {
  const bool was_open = find_id(todos_, edit.id) != todos_.end();
  auto& from = was_open ? todos_ : closed_todos_;
  const auto todo = find_id(from, edit.id);
  if (todo == from.end()) return;
  if (edit.text) todo->second = text::clip(*edit.text, longest);
  if (edit.is_open.value_or(was_open) == was_open) return;
  put(was_open ? closed_todos_ : todos_, edit.id, todo->second, was_open ? most_closed_todos : most_todos);
  from.erase(todo);
}

void Progress::note_changed_file(const std::string& file) {
  std::erase(changed_files_, file);
  if (changed_files_.size() >= most_files) changed_files_.erase(changed_files_.begin());
  changed_files_.push_back(file);
}

void Progress::redact(const Secrets& secrets) {
  for (auto& [_, call] : pending_) {
    call.use.target = secrets.hide_declared(call.use.target);
    if (call.new_todo) call.new_todo = secrets.hide_declared(*call.new_todo);
  }
}

std::vector<std::string> Progress::open_todos() const {
  std::vector<std::string> texts;
  texts.reserve(todos_.size());
  for (const auto& [_, text] : todos_) texts.push_back(text);
  return texts;
}

}  // namespace canary

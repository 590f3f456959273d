#include "session/progress.hpp"

#include <algorithm>

#include "model/abi.hpp"
#include "os/system.hpp"
#include "session/comments.hpp"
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
constexpr size_t longest_left_open = 1000;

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

// All clients say it in these words.
bool is_cut(std::string_view output) {
  return text::contains(output.substr(0, 100), "too large") ||
         (output.size() > 5000 && text::contains(output, " truncated]"));
}

int64_t combined(int64_t first, int64_t second) {
  const auto bytes = std::bit_cast<std::array<char, 16>>(std::array{first, second});
  return text::fingerprint({bytes.data(), bytes.size()});
}

// The order of a table's keys makes no difference. Sessions outlive an upgrade, so this must never change.
int64_t print_of_value(const Value& value) {
  if (value.size() == 0)
    return combined(text::fingerprint(value.text()), std::bit_cast<int64_t>(value.real()));
  int64_t all = 0;
  for (size_t i = 0; i < value.size(); ++i)
    all ^= combined(value.is_list() ? static_cast<int64_t>(i) : text::fingerprint(value.key_at(i)),
                    print_of_value(value.at(i)));
  return all;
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

bool Progress::follow(Event& event, bool parses_commands) {
  if (const auto* call = event.as<ToolCall>()) {
    note_call(*call, parses_commands);
    return !std::holds_alternative<std::monostate>(call->todo_change);
  }
  if (const auto* batch = event.as<AfterTools>(); batch != nullptr && !batch->calls.empty()) {
    const std::string& id = batch->calls.back().call.id;
    awaited_result_ = id == last_result_ ? "" : id;
  }
  if (const auto* prompt = event.as<Prompt>()) {
    awaited_result_.clear();
    // A call from an earlier turn will hardly get its result now, so it must not keep the state large.
    for (auto& [_, call] : pending_) {
      if (prompt->mid_turn || call.use.target.size() <= longest_left_open) continue;
      call.use = {.tool = call.use.tool,
                  .action = call.use.action,
                  .target = text::clip(call.use.target, longest),
                  .truncated = true};
    }
  }
  auto* result = std::get_if<ToolResult>(&event.body);
  return result != nullptr && note_result(*result);
}

void Progress::note_call(const ToolCall& call, bool parses_commands) {
  Pending pending{call};
  for (const auto& [key, value] : call.input)
    pending.input_prints.add(key, combined(text::fingerprint(key), print_of_value(value)));
  if (call.target.size() > longest_text) pending.use.target = text::within_bytes(call.target, longest_text);
  pending.use.delegates = text::clip(call.delegates, longest);
  pending.use.only_comments = changes_only_comments(call);
  if (call.action == ToolAction::command && parses_commands)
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
  // Edits and commands run in turn, so an earlier one that is still open will never have a result.
  const ToolAction action = found->second.use.action;
  for (auto& [_, earlier] : std::span(pending_.begin(), found))
    earlier.is_passed_over =
        earlier.is_passed_over || action == ToolAction::command || action == ToolAction::write;
  Pending call = std::move(found->second);
  pending_.erase(found);
  ToolUse& use = result.use.emplace(std::move(call.use));
  result.input_prints = std::move(call.input_prints);
  use.truncated = use.truncated || (use.action != ToolAction::read && is_cut(result.text));
  use.background = use.background || !result.log.empty();

  if (result.error) return false;
  if (call.new_todo && !result.new_todo_id.empty())
    put(todos_, result.new_todo_id, *call.new_todo, most_todos);
  const bool writes = use.action == ToolAction::write && !use.target.empty();
  if (writes) note_changed_file(use.target);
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
  if (newly_changed_.size() < most_files) newly_changed_.push_back(file);
}

void Progress::redact(const Secrets& secrets) {
  for (auto& [_, call] : pending_) {
    call.use.target = secrets.hide_declared(call.use.target);
    call.use.delegates = secrets.hide_declared(call.use.delegates);
    if (call.use.bash) call.use.bash = secrets.hide_declared(*call.use.bash);
    if (call.new_todo) call.new_todo = secrets.hide_declared(*call.new_todo);
  }
}

Value Progress::open_calls() const {
  Value calls = Value::list();
  for (const auto& [id, call] : pending_) {
    if (!call.is_passed_over) calls.push(to_abi(call.use)).add("id", id);
  }
  return calls;
}

std::vector<std::string> Progress::open_todos() const {
  std::vector<std::string> texts;
  texts.reserve(todos_.size());
  for (const auto& [_, text] : todos_) texts.push_back(text);
  return texts;
}

}  // namespace canary

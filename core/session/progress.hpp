// What an agent has done and still means to do, as its tool calls show it.
#pragma once

#include "engine/secrets.hpp"
#include "model/event.hpp"

namespace canary {

class Progress {
 public:
  // It takes any event. A tool result also learns what its call was.
  // It gives false if the changed files and the todos are sure to be as before.
  bool follow(Event& event, bool parse_commands = true);

  void redact(const Secrets& secrets);

  const std::vector<std::string>& changed_files() const { return changed_files_; }
  std::vector<std::string> open_todos() const;

  // It tells whether a hook has told of a result that the transcript does not have yet.
  bool awaits_result() const { return !awaited_result_.empty(); }

  static void fields(auto& self, auto&& field) {
    field("pending", self.pending_);
    field("changed_files", self.changed_files_);
    field("todos", self.todos_);
    field("closed_todos", self.closed_todos_);
    field("last_result", self.last_result_);
    field("awaited_result", self.awaited_result_);
  }

 private:
  // The oldest comes first.
  template <class T>
  using ById = std::vector<std::pair<std::string, T>>;

  // This call has no result yet.
  struct Pending {
    ToolUse use;
    std::optional<std::string> new_todo = {};
    std::vector<std::string> shell_changes = {};

    static void fields(auto& self, auto&& field) {
      field("tool", self.use.tool);
      field("action", self.use.action);
      field("network", self.use.network);
      field("outside", self.use.outside);
      field("target", self.use.target);
      field("delegates", self.use.delegates);
      field("subject", self.new_todo);
      field("shell_changes", self.shell_changes);
    }
  };

  void note_call(const ToolCall& call, bool parse_commands);
  bool note_result(ToolResult& result);
  void edit_todo(const EditTodo& edit);
  void note_changed_file(const std::string& file);

  ById<Pending> pending_;
  std::vector<std::string> changed_files_;  // The latest comes last.
  ById<std::string> todos_;
  ById<std::string> closed_todos_;  // They are kept, because reopening one does not repeat its text.
  std::string last_result_;
  std::string awaited_result_;
};

}  // namespace canary

// What an agent has done and still means to do, as its tool calls show it.
#pragma once

#include "engine/secrets.hpp"
#include "model/event.hpp"

namespace canary {

class Progress {
 public:
  // It takes any event. A tool result also learns what its call was.
  // It gives false if the changed files and the todos are sure to be as before.
  bool follow(Event& event);

  void redact(const Secrets& secrets);

  const std::vector<std::string>& changed_files() const { return changed_files_; }
  std::vector<std::string> open_todos() const;

  static void fields(auto& self, auto&& field) {
    field("pending", self.pending_);
    field("changed_files", self.changed_files_);
    field("todos", self.todos_);
  }

 private:
  // The oldest comes first.
  template <class T>
  using ById = std::vector<std::pair<std::string, T>>;

  // This call has no result yet.
  struct Pending {
    ToolUse use;
    std::optional<std::string> new_todo;

    static void fields(auto& self, auto&& field) {
      field("tool", self.use.tool);
      field("action", self.use.action);
      field("network", self.use.network);
      field("target", self.use.target);
      field("subject", self.new_todo);
    }
  };

  void note_call(const ToolCall& call);
  void note_result(ToolResult& result);
  void edit_todo(const EditTodo& edit);
  void note_changed_file(const std::string& file);

  ById<Pending> pending_;
  std::vector<std::string> changed_files_;  // The latest comes last.
  ById<std::string> todos_;
};

}  // namespace canary

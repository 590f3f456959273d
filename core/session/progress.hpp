// What an agent has done and still means to do, as its tool calls show it.
#pragma once

#include <canary/sdk/fields.hpp>
#include "engine/secrets.hpp"
#include "model/event.hpp"

namespace canary {

class Progress {
 public:
  // It takes any event. A tool result also learns what its call was.
  // It gives false if the changed files and the todos are sure to be as before.
  bool follow(Event& event, bool parses_commands = true);

  void redact(const Secrets& secrets);

  const std::vector<std::string>& changed_files() const { return changed_files_; }
  const std::vector<std::string>& newly_changed() const { return newly_changed_; }  // These are not stored.
  std::vector<std::string> open_todos() const;
  Value open_calls() const;  // It is a list, as plugins see it.

  // It tells whether a hook has told of a result that the transcript does not have yet.
  bool awaits_result() const { return !awaited_result_.empty(); }

  CANARY_FIELDS(pending_, changed_files_, todos_, closed_todos_, last_result_, awaited_result_)

 private:
  // The oldest comes first.
  template <class T>
  using ById = std::vector<std::pair<std::string, T>>;

  // This call has no result yet.
  struct Pending {
    ToolUse use;
    Value input_prints = {};
    std::optional<std::string> new_todo = {};
    std::vector<std::string> shell_changes = {};
    bool is_passed_over = false;

    void fields(auto&& field) {
      field("tool", use.tool);
      field("action", use.action);
      field("network", use.network);
      field("outside", use.outside);
      field("target", use.target);
      field("delegates", use.delegates);
      field("background", use.background);
      field("deletes", use.deletes);
      field("only_comments", use.only_comments);
      field("folder", use.folder);
      field("message", use.message);
      field("bash", use.bash);
      field("input_prints", input_prints);
      field("subject", new_todo);
      field("shell_changes", shell_changes);
      field("passed_over", is_passed_over);
    }
  };

  void note_call(const ToolCall& call, bool parses_commands);
  bool note_result(ToolResult& result);
  void edit_todo(const EditTodo& edit);
  void note_changed_file(const std::string& file);

  ById<Pending> pending_;
  std::vector<std::string> changed_files_;  // The latest comes last.
  std::vector<std::string> newly_changed_;
  ById<std::string> todos_;
  ById<std::string> closed_todos_;  // They are kept, because reopening one does not repeat its text.
  std::string last_result_;
  std::string awaited_result_;
};

}  // namespace canary

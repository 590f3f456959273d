// A tool call, described so that no detector needs to know a client's names for its tools.
#pragma once

#include <array>

#include "util/value.hpp"

namespace canary {

enum class ToolAction : uint8_t { other, command, read, write, fetch, mcp };
constexpr auto names_of(ToolAction /*any*/) {
  return std::to_array<std::string_view>({"other", "command", "read", "write", "fetch", "mcp"});
}

// A call can change the model's todo list in one of these three ways.
struct SetTodos {
  std::vector<std::string> open;
};
struct AddTodo {
  std::string text;  // The call's result brings its id.
};
struct EditTodo {
  std::string id;
  std::optional<std::string> text;
  std::optional<bool> is_open;  // There is none if that stays as it is.
};

// These lines of a file are read. Clients stop at about 2,000 lines if the call names no end.
struct LineRange {
  int64_t first = 1;
  int64_t count = 2000;
};

// Plugins see at most this many bytes of one text in a call or a result.
inline constexpr size_t longest_text = 1'000'000;

// What a call does. Its result is told this too.
struct ToolUse {
  std::string tool;
  ToolAction action = ToolAction::other;
  std::string target;     // This is the command, path, URL or query.
  bool network = false;   // For a command, the session fills this in.
  bool outside = false;   // Its result is outside content. The session fills this in.
  bool searches = false;  // A read looks for something in its target, and gets only the matches.
  LineRange lines = {};
  bool truncated = false;
  std::string delegates = {};  // This is the task that it hands to a subagent.
  bool background = false;
  bool deletes = false;
  bool only_comments = false;
  std::string folder = {};
  std::optional<std::string> message = {};  // Calls that the model made together share this id.
  std::optional<std::string> bash = {};  // A command for another shell has its words here, in Bash's syntax.

  // It gives what the shell parser must read of a command.
  const std::string& as_bash() const { return bash ? *bash : target; }
};

struct ToolCall : ToolUse {
  std::string id;
  Value input;
  std::optional<std::string> written;  // A write has the text that goes into the file.
  std::string removed;
  bool whole_file = false;
  std::optional<std::string> plan;  // The call puts this plan to the person.
  bool asks_person = false;         // Its result is the person's answer.

  const std::string& question() const { return input["questions"].at(0)["question"].text(); }
  std::string branch;  // Only the transcript tells it.
  std::variant<std::monostate, SetTodos, AddTodo, EditTodo> todo_change;
};

struct ToolResult {
  std::string id;
  std::string text;
  int64_t print = 0;         // It is equal for results that the transcript spells alike, pictures included.
  bool beyond_text = false;  // It also holds something else, such as a picture.
  bool error = false;
  bool refused = false;      // The call did not run.
  std::string refused_with;  // The person said this when they refused the call.
  std::string new_todo_id;   // It answers an AddTodo.
  bool timed_out = false;
  std::string log;  // The command has gone to the background, and its output goes into this file.
  // The session fills these in, if it has seen the call. The table has a fingerprint for each key of its
  // input.
  std::optional<ToolUse> use;
  Value input_prints;
};

}  // namespace canary

// Finds the tool calls and their results in a transcript.
//
// Older models call a tool directly, and its result is in an item with the call's id, or else only in the
// output that the model got. Newer models call tools from a script. Then the item is all that tells of the
// call, and it comes when the call is over.
#pragma once

#include <canary/sdk/fields.hpp>
#include "model/tool_call.hpp"

namespace canary::codex {

// What one line tells.
struct Activity {
  std::vector<ToolCall> calls = {};
  std::vector<ToolResult> results = {};
  size_t unread = 0;  // It counts the commands that a script has computed.
};

class Calls {
 public:
  // `cwd` is the session's folder.
  Activity read_call(const Value& call, const std::string& cwd);
  Activity read_output(const Value& output, const std::string& cwd);
  Activity read_item(const Value& item, const std::string& cwd);
  Activity read_search(const Value& call, const std::string& cwd) const;

  bool has_no_items = false;  // Then a script's own text must tell its commands.

  CANARY_FIELDS(open_, script_, running_, commands_run_, has_search_items_, has_no_items)

 private:
  // A direct call that has no result yet.
  struct Open {
    std::string id;
    size_t parts = 0;
    std::string process = {};  // It is "" unless the command was left running.
    std::string poll = {};     // This later call asks what became of that process.

    CANARY_FIELDS(id, parts, process, poll)
  };

  Activity read_script(const std::string& script, const std::string& id, const std::string& cwd);
  void note_poll(const Value& input, const std::string& id);
  void keep_open(const std::string& id, size_t parts);
  Activity answer(std::vector<Open>::iterator call, const ToolResult& result);

  std::vector<Open> open_;
  int64_t script_ = 0;  // This is a fingerprint of the latest script.
                        // A refused call leaves no item, so the start of a script is kept until it has ended.
  std::string running_;
  size_t commands_run_ = 0;
  bool has_search_items_ = false;
};

}  // namespace canary::codex

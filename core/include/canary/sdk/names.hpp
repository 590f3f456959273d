// The words that the ABI uses for kinds of event and for the parts of a finding. Each list of names is in the
// order of its enum.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace canary {

// By default, no sink takes `debug`.
enum class Severity : uint8_t { debug, info, warning, critical };
constexpr auto names_of(Severity /*any*/) {
  return std::to_array<std::string_view>({"debug", "info", "warning", "critical"});
}

// A finding is for the user or the model. Only a sink speaks to the terminal.
enum class Audience : uint8_t { user, model, terminal };
constexpr auto names_of(Audience /*any*/) {
  return std::to_array<std::string_view>({"user", "model", "terminal"});
}

// A finding can `block` a prompt in `before_prompt`. In `before_tool` it can `deny` the call, or `ask` the
// user about it. At a `reply` it can `send_back` the model, once per turn.
enum class Action : uint8_t { none, block, deny, ask, send_back };
constexpr auto names_of(Action /*any*/) {
  return std::to_array<std::string_view>({"none", "block", "deny", "ask", "send_back"});
}

// A detector is `idle` while it checks nothing. The worst of the detectors' healths is the session's.
enum class Health : uint8_t { idle, ok, broken };
constexpr auto names_of(Health /*any*/) {
  return std::to_array<std::string_view>({"idle", "ok", "broken"});
}

namespace typed {

enum class Outcome : uint8_t { unknown, passed, failed };
constexpr auto names_of(Outcome /*any*/) {
  return std::to_array<std::string_view>({"unknown", "passed", "failed"});
}

// clang-format off
enum class Kind : uint8_t {
  prompt, instructions, usage, tool_call, tool_result, reply, compaction, summary,
  session_start, before_prompt, before_tool, after_tools, before_compact, session_end,
  reset, health, save, load, list_rules, doctor, scan_end, answer, halt,
  unknown  // The kind is newer than this header.
};
constexpr auto names_of(Kind /*any*/) {
  return std::to_array<std::string_view>({
      "prompt", "instructions", "usage", "tool_call", "tool_result", "reply", "compaction", "summary",
      "session_start", "before_prompt", "before_tool", "after_tools", "before_compact", "session_end",
      "reset", "health", "save", "load", "list_rules", "doctor", "scan_end", "answer", "halt"});
}
// clang-format on

}  // namespace typed
}  // namespace canary

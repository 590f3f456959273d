// What detectors are told of. docs/plugin-abi.md describes each event as a plugin sees it.
#pragma once

#include "model/finding.hpp"
#include "model/tool_call.hpp"

namespace canary {

enum class Origin : uint8_t { person, machine };
constexpr auto names_of(Origin /*any*/) {
  return std::to_array<std::string_view>({"person", "machine"});
}

// These events, and tool calls and their results, come from the transcript. They have already happened.

struct Prompt {
  std::string text;
  Origin origin = Origin::person;
  bool mid_turn = false;
  bool outside = false;  // It is the report of a subagent that has met outside content.
};

struct Instructions {
  std::string text;
  std::string source;  // It is "file" or "hook".
  std::optional<std::string> path = {};
  bool assumed = false;  // A scan has read the file as it is today. The model may never have seen it.
};

struct Usage {
  int64_t tokens = 0;
  std::optional<int64_t> previous;  // There is none after a compaction or a rewind.
};

struct Reply {
  std::string text;
  std::string stop_reason;
  bool empty = true;
  bool tool_call = false;
  bool api_error = false;
  bool interrupted = false;
  bool sent_back = false;  // Another Stop hook asked for this reply.
  bool partial = false;    // Only its last block is known.

  std::string error = {};  // These are the words of an API error.

  bool ends_turn() const { return !tool_call && !interrupted; }
  // It is a finished answer in prose. Most of what a model writes is narration around its tool calls.
  bool is_final() const { return ends_turn() && !empty && !api_error && stop_reason != "refusal"; }
};

struct Compaction {
  std::string source;  // It is "hook" or "record".
  std::string trigger;
  std::optional<int64_t> previous;
};

struct Summary {
  std::string text;
  std::string gist = {};  // This is the text without what the client puts around it.
};

// These events are moments. They come from a hook, whose answer can still change what happens.

struct SessionStart {
  std::string source;  // It is "startup", "clear", "resume", "fork" or "compact".
};

struct BeforePrompt {
  std::string text;
  Origin origin = Origin::person;
  std::optional<bool> mid_turn = {};  // A hook is not told this.
};

struct BeforeTool {
  ToolCall call;
};

struct FinishedCall {
  ToolCall call;
  ToolResult result;
};

struct AfterTools {
  std::vector<FinishedCall> calls;
};

struct BeforeCompact {
  std::string trigger;
};

struct SessionEnd {
  std::string reason;
  std::string level = {};  // The session fills in how full its context is.
  Value summary = {};      // It has figures only.
};

// The session cannot go on by itself.
struct Halt {
  std::string reason;  // It is "permission", "question" or "error".
  std::string text;    // This is the call, the question or the error.
};

// These events come from canary itself.

struct Reset {
  std::string reason;  // It is "user", or "transcript" if the file was replaced.
};

struct HealthChange {
  std::string detector;
  Health health = Health::idle;
};

struct Save {
  std::string text;  // This is the model's last output.
};

struct Load {
  std::string source;  // This is the id of the session whose handoff the user wants.
};

// `canary rules` asks the detectors which rules they check.
struct ListRules {};

// `canary doctor` asks the detectors what would keep them from working.
struct Doctor {
  std::vector<std::string> files;  // The user would put an instruction for the model into one of these.
};

// A scan has read the last line of the transcript.
struct ScanEnd {};

// The model has answered a question. Only the detector that asked it gets this.
struct ModelAnswer {
  std::string detector;
  Value answer;
  std::string text;  // This is the question's prompt.
  Value note;
};

using EventBody =
    std::variant<Prompt, Instructions, Usage, ToolCall, ToolResult, Reply, Compaction, Summary, SessionStart,
                 BeforePrompt, BeforeTool, AfterTools, BeforeCompact, SessionEnd, Reset, HealthChange, Save,
                 Load, ListRules, Doctor, ScanEnd, ModelAnswer, Halt>;

// The names are in the order of the alternatives.
inline constexpr auto event_kinds = names_of(typed::Kind{});
static_assert(event_kinds.size() == std::variant_size_v<EventBody>);

struct Event {
  EventBody body;
  std::optional<int64_t> time = {};  // It counts milliseconds since 1970.
  std::optional<int64_t> line = {};  // Only a scan counts the transcript's lines.
  bool replay = false;               // It is history, which updates state and reaches no sink.
  std::string agent = {};            // It is "" for the main conversation.
  Value given = {};                  // A [[tests]] table can give any key. Those keys win over the members.

  size_t kind() const { return body.index(); }

  // It gives null for another kind of event.
  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&body);
  }
};

}  // namespace canary

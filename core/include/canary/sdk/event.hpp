// An event, with a function for each key in docs/plugin-abi.md, so that a misspelt key does not compile.
// A key that is absent reads as "", 0 or false. A number that can be unknown is a std::optional.
#pragma once

#include <canary/sdk/fields.hpp>
#include <canary/sdk/names.hpp>
#include <canary/sdk/values.hpp>
#include <optional>
#include <vector>

namespace canary::typed {

// One use of a tool. An event about a tool is a Call too.
class Call : public detail::Keys {
 public:
  using Keys::Keys;

  std::string_view id() const { return text_of("id"); }            // A call shares it with its result.
  std::string_view message() const { return text_of("message"); }  // Calls that were made together share it.
  std::string_view tool() const { return text_of("tool"); }
  View input() const { return get("input"); }  // Its keys depend on the tool and on the client.

  // It is "command", "read", "write", "fetch", "mcp" or "other".
  std::string_view action() const { return text_of("action"); }
  // It is the command, path, URL or query.
  std::string_view target() const { return text_of("target"); }
  // Give this to parse_command() and its like, which read Bash. It is the target, unless that is PowerShell.
  std::string_view as_bash() const { return get("bash").null() ? target() : text_of("bash"); }
  std::string_view folder() const { return text_of("folder"); }
  // Only the transcript records it. A hook is told none, so use locate() there.
  std::string_view branch() const { return text_of("branch"); }

  // A write puts the first text into its file, in place of the second.
  std::string_view written() const { return text_of("written"); }
  std::string_view removed() const { return text_of("removed"); }
  bool deletes() const { return get("deletes").flag(); }
  bool whole_file() const { return get("whole_file").flag(); }        // It replaces all that the file held.
  bool only_comments() const { return get("only_comments").flag(); }  // Only a result knows that.

  bool network() const { return get("network").flag(); }
  // It brings in outside content. Only a `tool_call`, a `tool_result` and a `prompt` know that.
  bool outside() const { return get("outside").flag(); }
  // The command goes on after its result has come.
  bool background() const { return get("background").flag(); }
  // It is the task that the call hands to a subagent, or "".
  std::string_view delegates() const { return text_of("delegates"); }
  // A part of the call, or of its result, is missing because it was too long.
  bool truncated() const { return get("truncated").flag(); }

  // It is the text of a tool's result, or of any other event.
  std::string_view text() const { return text_of("text"); }  // NOLINT(*-shadowing-*): a table has no text.
};

// Something that happened in the session. Which keys it has depends on its kind.
class Event : public Call {
 public:
  explicit Event(View event)
      : Call(event), kind_(stored::enum_named<Kind>(text_of("kind")).value_or(Kind::unknown)) {}

  Kind kind() const { return kind_; }
  std::string_view agent() const { return text_of("agent"); }  // It is "" in the main conversation.
  std::optional<int64_t> time() const { return number("time"); }
  bool replay() const { return get("replay").flag(); }  // It is history, whose findings reach no sink.

  // Prompts.
  std::string_view origin() const { return text_of("origin"); }  // It is "person" or "machine".
  bool mid_turn() const { return get("mid_turn").flag(); }

  // Instructions, compactions, and the start and the end of a session.
  std::string_view source() const { return text_of("source"); }
  std::string_view path() const { return text_of("path"); }
  std::string_view trigger() const { return text_of("trigger"); }
  std::string_view reason() const { return text_of("reason"); }
  std::string_view level() const { return text_of("level"); }

  View summary() const { return get("summary"); }

  // The size of the context, now and before. There is none before a compaction or a rewind.
  int64_t tokens() const { return get("tokens").integer(); }
  std::optional<int64_t> previous() const { return number("previous"); }

  // Tool calls and their results.
  int64_t print() const {
    return get("print").integer();
  }  // It is a fingerprint of the result, with its pictures.
  bool error() const { return get("error").flag(); }
  bool refused() const { return get("refused").flag(); }  // The call never ran.
  bool timed_out() const { return get("timed_out").flag(); }
  std::vector<Call> calls() const { return detail::each<Call>(get("calls")); }

  // This table has a fingerprint for each key of the call's input.
  View input_prints() const { return get("input_prints"); }

  // Replies.
  bool final() const { return get("final").flag(); }  // It is a finished answer in prose.
  std::string_view stop_reason() const { return text_of("stop_reason"); }
  bool empty() const { return get("empty").flag(); }
  bool tool_call() const { return get("tool_call").flag(); }
  bool api_error() const { return get("api_error").flag(); }
  bool interrupted() const { return get("interrupted").flag(); }
  bool sent_back() const { return get("sent_back").flag(); }  // Another Stop hook asked for it.
  bool partial() const { return get("partial").flag(); }      // The transcript does not show all of it yet.

  // For an `answer`, whose text is the prompt that the model got. The first fits the schema, but is as
  // untrusted as any text.
  View answer() const { return get("answer"); }
  View note() const { return get("note"); }

  // For `doctor`: the user would put an instruction for the model into one of these.
  View files() const { return get("files"); }

  // Changes of a detector's health.
  std::string_view detector() const { return text_of("detector"); }
  Health health() const { return stored::enum_named<Health>(text_of("health")).value_or(Health::idle); }

 private:
  Kind kind_;
};

}  // namespace canary::typed

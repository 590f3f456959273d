// What a line of a transcript says, in terms that fit every client. The session turns records into events.
#pragma once

#include "model/event.hpp"

namespace canary {

// This is one message of the model, or some of its blocks.
struct ModelOutput {
  std::string message_id = {};
  std::string model = {};
  std::vector<std::string> texts = {};
  std::vector<ToolCall> calls = {};
  std::string stop_reason =
      {};              // It is "end_turn", "stop_sequence", "tool_use", "max_tokens", "refusal" or "".
  int64_t tokens = 0;  // It is the size of the context, or 0 if the line does not say.
  bool interrupted = false;
  bool follows_up = false;    // It only adds figures or calls to an earlier message, and keeps its reply.
  int64_t context_size = 0;   // It is the size of the window, or 0 if the line does not say.
  int64_t output_tokens = 0;  // The client has counted these for the whole message.
  size_t thinking_bytes = 0;
  int64_t cache_written = 0;  // The request has written this many tokens into the cache.
  bool cache_lives_long = false;
};

// The request failed, so the turn ends without a reply.
struct ApiError {
  std::string text;
};

// The user's side speaks, which ends the model's turn. If it is a prompt, a Prompt follows.
struct UserTurn {
  bool from_client = false;  // The client wrote it, to steer the model.
  bool interrupts = false;
  bool sends_back = false;   // Another Stop hook makes the model go on.
  bool is_command = false;   // The person has typed a command, which starts a turn but is no prompt.
  std::string command = {};  // This is its name, if it is a slash command.
};

// The client says that the turn is over.
struct TurnEnd {};

// The conversation goes on from an earlier point, so the next reading does not follow from the last one.
struct Rewind {
  int64_t prompts = 0;  // The person has taken back this many of their prompts, with all that followed them.
};

struct CompactionMark {
  std::string trigger;
  bool has_no_hook = false;  // The client runs no hook afterwards, so canary owes the plugins that start.
};

// The person said this outside a prompt, as the words after a slash command.
struct Aside {
  std::string text;
};

// The client has put text of its own into the context, such as a skill or a reminder.
struct ClientText {
  size_t bytes = 0;
};

// The session has got a name.
struct Title {
  std::string text;
  bool by_person = false;
};

// The conversation began in another transcript, of which this many bytes are its history.
struct Base {
  std::string id;
  uint64_t bytes = 0;
  bool is_same_session = false;
};

// The model has made a call, and the transcript does not tell what it was.
struct UnreadCall {};

using Record = std::variant<ModelOutput, ApiError, UserTurn, TurnEnd, Rewind, CompactionMark, Summary, Prompt,
                            Instructions, ToolResult, Aside, ClientText, Title, Base, UnreadCall>;

// It tells whether the record is one of those that a Rewind counts.
inline bool starts_turn(const Record& record) {
  const auto* prompt = std::get_if<Prompt>(&record);
  return std::holds_alternative<Aside>(record) || (prompt != nullptr && !prompt->mid_turn);
}

struct Line {
  std::vector<Record> records;  // There are none if the line is of no use, or repeats an earlier one.
  std::string agent;            // It is "" for the main conversation.
  std::string cwd;
  std::optional<int64_t> time;
  std::optional<int64_t> number;
  int64_t id = 0;  // A copy of the line in another file has the same. It is 0 if that cannot be told.
  bool is_from_fork = false;  // It says that it was copied.
  bool is_history = false;    // It has happened in another session.
  bool headless = false;
  bool rewinds_unseen = false;   // This client writes nothing of a rewind until the conversation goes on.
  bool has_unseen_past = false;  // It is the first line here, but the conversation began before it.

  // It gives the first record of this kind, or null.
  template <class Kind>
  const Kind* find() const {
    for (const Record& record : records) {
      if (const auto* found = std::get_if<Kind>(&record)) return found;
    }
    return nullptr;
  }
};

}  // namespace canary

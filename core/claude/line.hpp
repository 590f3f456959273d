// One line of a transcript, reduced to what canary uses.
#pragma once

#include <optional>

#include "util/value.hpp"

namespace canary::claude {

// Old clients write all subagents into the main transcript, with nothing to tell them apart.
inline constexpr std::string_view unnamed_agent = "sidechain";

// The plain part of a Line. Its views last until the next line is parsed.
struct LineFacts {
  enum class Kind : uint8_t {
    other,
    assistant,  // one or more blocks of a real message
    api_error,
    user,  // a prompt, or text of the client's own
    tool_results,
    queued_prompt,  // typed in the middle of a turn
    instructions,
    boundary,  // of a compaction
    summary,
    turn_end,
  };

  Kind kind = Kind::other;
  int64_t uuid = 0;  // these two are fingerprints; 0 if absent
  int64_t parent = 0;
  std::string_view agent;  // "" on the main chain
  std::string_view cwd;
  int64_t time = 0;
  int64_t number = 0;  // in its file, if the file is read from the start

  std::string_view message_id;
  std::string_view model;
  std::string_view stop_reason;
  std::string_view trigger;
  int64_t tokens = 0;  // 0 is no reading

  bool headless = false;
  bool meta = false;
  bool interrupt = false;
  bool machine = false;  // a prompt that no person typed
};

struct Line : LineFacts {
  std::vector<std::string_view> texts;  // the text blocks
  std::vector<Value> events;            // tool calls, tool results and instructions need no context
  std::optional<std::string> prompt;
};

// False if it is not a JSON object. `padded`: json_padding bytes after the text can be read.
bool parse_line(std::string_view text, Line& line, bool padded = false);

// Whether the client, and not the person, wrote this text of a user line or prompt.
bool is_client_text(std::string_view text);

// The text of a string, or of a list of content blocks.
std::string content_text(const Value& content);

}  // namespace canary::claude

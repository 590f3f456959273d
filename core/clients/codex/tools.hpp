// What Codex's tools do, and how their results read.
#pragma once

#include "clients/reading.hpp"

namespace canary::codex {

// Hooks have this one name for all the tools that run a command.
inline constexpr std::string_view shell_tool = "Bash";

// Of a patch that changes several files, it gives the first.
ToolCall describe_call(std::string tool, Value input, const std::string& folder = "");

// A call with a patch in it becomes several, which get the ids "ID", "ID+1", "ID+2" and so on.
std::vector<ToolCall> calls_of(std::string tool, Value input, const std::string& id,
                               const std::string& folder);
void number_calls(std::vector<ToolCall>& calls, const std::string& id, const std::string& folder);
std::string part_id(const std::string& id, size_t part);

// It gives the command line in a text, or in a list such as ["bash", "-lc", "make"].
std::string command_line(const Value& command);

// It gives the text of a string, or of a list of content blocks.
std::string content_text(const Value& content);

// What the model was told about a call.
struct Output {
  ToolResult result;
  std::string process = {};  // It is "" unless the command is still running.
};
Output read_output(std::string_view told);

}  // namespace canary::codex

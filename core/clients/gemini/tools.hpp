// What Gemini's tools do, and how their results read.
#pragma once

#include "model/event.hpp"

namespace canary::gemini {

inline constexpr std::string_view shell_tool = "run_shell_command";
inline constexpr std::string_view agent_tool = "invoke_agent";

// Paths in the input may be relative to the project.
ToolCall describe_call(std::string tool, Value given, const std::string& project);

// Gemini adds text of its own to what a tool has given.
struct Output {
  ToolResult result;
  std::vector<Instructions> files;  // A tool has come upon these in a folder that it has read.
  size_t added_bytes = 0;
};
Output read_output(std::string_view tool, std::string_view told, bool failed);

}  // namespace canary::gemini

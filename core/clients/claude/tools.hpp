// What Claude Code's tools do.
#pragma once

#include "model/tool_call.hpp"

namespace canary::claude {

// The caller fills in the call's id and message.
ToolCall describe_call(std::string tool, Value given, const std::string& folder = "");

// It fills in what the result's text tells.
void describe_result(ToolResult& result);

// It tells whether the text of a result says that its call never ran.
bool is_refusal(std::string_view text);

// It tells whether a path is in the client's temporary folder, where a background command's output goes.
bool is_own_file(const std::string& path);

}  // namespace canary::claude

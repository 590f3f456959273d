// What Claude Code's tools do.
#pragma once

#include "model/tool_call.hpp"

namespace canary::claude {

// The caller fills in the call's id and message.
ToolCall describe_call(std::string tool, Value input);

// It fills in what the result's text tells.
void describe_result(ToolResult& result);

}  // namespace canary::claude

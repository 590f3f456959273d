// An edit to comments alone changes nothing that a check could find.
#pragma once

#include "model/tool_call.hpp"

namespace canary {

bool changes_only_comments(const ToolCall& call);

}  // namespace canary

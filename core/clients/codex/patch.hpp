// Codex edits files with a patch in a format of its own, and one patch can touch many files.
#pragma once

#include "model/tool_call.hpp"

namespace canary::codex {

inline constexpr std::string_view patch_tool = "apply_patch";

// `change` is the part of a patch that is about this path.
ToolCall write_call(const std::string& path, std::string_view change);

// These give one write for each path, and so two for a file that moves.
std::vector<ToolCall> writes_of_patch(std::string_view patch, const std::string& folder);
std::vector<ToolCall> writes_of_changes(const Value& changes);  // The transcript lists these for a patch.
std::vector<ToolCall> writes_of_command(std::string_view line, const std::string& folder);

// Codex does not run such a command line. It applies the patch itself, with hooks of its own.
bool is_only_a_patch(std::string_view line);

}  // namespace canary::codex

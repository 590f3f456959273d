// Describes a tool call by a client's table of tools.
#pragma once

#include <span>

#include "model/tool_call.hpp"

namespace canary {

// Each text but the name lists keys of the tool's input.
struct Tool {
  std::string_view name;
  ToolAction action = ToolAction::other;
  std::string_view target = {};
  std::string_view written = {};
  std::string_view removed = {};
  std::string_view background = {};
  std::string_view delegates = {};
  bool searches = false;
  bool asks_person = false;
  bool is_powershell = false;
};

// The name of an MCP server's tool starts with `mcp_prefix`. A relative path starts in `folder`.
ToolCall describe_by(std::span<const Tool> tools, std::string_view mcp_prefix, std::string name, Value input,
                     const std::string& folder = "");

// It gives the texts under `key` of the items that are still to be done.
SetTodos open_todos(const Value& items, std::string_view key);

}  // namespace canary

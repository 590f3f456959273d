// The API message inside a transcript line.
#pragma once

#include "claude/line.hpp"
#include "util/json_node.hpp"

namespace canary::claude {

// Its views last as a JsonNode's texts do.
struct Message {
  std::string_view id;
  std::string_view model;
  std::string_view stop_reason;
  int64_t tokens = 0;  // 0 is no reading
  bool has_image = false;
};

// Its text blocks, tool calls and results go straight into the line.
Message read_message(JsonNode json, Line& line);

}  // namespace canary::claude

// What Claude Code hands to a hook or to the status line, and what it takes back.
#pragma once

#include "clients/client.hpp"

namespace canary::claude {

std::optional<HookRequest> read_hook(const Value& payload);
std::string write_answer(const HookRequest& request, const Answer& answer);

inline constexpr std::string_view display_event = "MessageDisplay";
std::optional<DisplayRequest> read_display(std::string_view payload);
std::string write_display(const std::string& lines);

StatusRequest read_status(const Value& payload);
inline constexpr const char* session_variable = "CLAUDE_CODE_SESSION_ID";

}  // namespace canary::claude

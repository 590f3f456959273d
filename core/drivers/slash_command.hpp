// Carries out /canary for the hook or the mod. It costs no model request, and its words pass through no
// shell.
#pragma once

#include <string>
#include <string_view>

namespace canary {

// Each gives what to tell the user.
std::string carry_out_command(std::string_view words, const std::string& session_id, const std::string& cwd);
std::string carry_out_pin(std::string_view words, const std::string& session_id, const std::string& cwd);

}  // namespace canary

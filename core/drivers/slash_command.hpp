// Carries out /canary inside the hook, so that it costs no model request and its words pass through no shell.
#pragma once

#include "clients/client.hpp"

namespace canary {

// Each gives what to tell the user.
std::string carry_out_command(std::string_view words, const HookRequest& request);
std::string carry_out_pin(std::string_view words, const HookRequest& request);

}  // namespace canary

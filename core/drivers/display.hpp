// Takes secrets off the screen. It runs for every few lines of a reply, so it starts no worker, and loads no
// config and no plugin.
#pragma once

#include "clients/client.hpp"
#include "drivers/hook.hpp"

namespace canary {

// It gives what the hook must print, or nothing if the payload is that of another hook.
std::optional<std::string> answer_display(const HookInput& input);

// It tells whether canary was installed with --show-token.
bool is_token_to_show(const Client& client, const std::string& cwd);

}  // namespace canary

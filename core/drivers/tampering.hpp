// Notices a tool call with which the model would silence or change canary. The host does this itself, because
// a plugin could be muted or switched off by the very call before.
#pragma once

#include "clients/client.hpp"

namespace canary {

std::optional<Finding> find_tampering(const ToolCall& call, const Client& client, const Facts& facts);

}  // namespace canary

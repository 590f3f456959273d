// Notices a tool call with which the model would silence or change canary. The host does this itself, because
// a plugin could be muted or switched off by the very call before.
#pragma once

#include "clients/client.hpp"

namespace canary {

// This quick check is for a scan, which cannot follow a link as it was then.
bool may_tamper(const ToolCall& call);

std::optional<Finding> find_tampering(const ToolCall& call, const Client& client, const Facts& facts);

}  // namespace canary

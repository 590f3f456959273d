// Claude Code.
#pragma once

#include "clients/client.hpp"

namespace canary::claude {

extern const Client client;

}  // namespace canary::claude

// Claude Code.
#pragma once

#include "clients/client.hpp"

namespace canary::claude {

const Client& client();

}  // namespace canary::claude

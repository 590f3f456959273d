// Gemini CLI.
#pragma once

#include "clients/client.hpp"

namespace canary::gemini {

extern const Client client;

}  // namespace canary::gemini

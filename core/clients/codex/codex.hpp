// Codex CLI.
#pragma once

#include "clients/client.hpp"

namespace canary::codex {

extern const Client client;

}  // namespace canary::codex

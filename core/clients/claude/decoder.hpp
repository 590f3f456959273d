// Claude Code's transcript has one JSON object on each line.
#pragma once

#include "clients/client.hpp"

namespace canary::claude {

std::unique_ptr<Decoder> make_decoder(const std::string& agent, const Value& saved);

}  // namespace canary::claude

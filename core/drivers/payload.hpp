// Reads a hook's payload so that its size does not decide how long the hook takes.
#pragma once

#include <optional>
#include <string_view>

#include "clients/client.hpp"
#include "os/files.hpp"

namespace canary {

// Only the start of a longer payload is read.
inline constexpr size_t payload_limit = 16 * os::megabyte;

// A call that has lost some of its text says that it is truncated. It gives nothing for a payload that is not
// meant for canary, and throws for one that cannot be read.
std::optional<HookRequest> read_payload(const Client& client, std::string_view payload);

}  // namespace canary

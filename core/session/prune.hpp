#pragma once

#include "config/config.hpp"

namespace canary {

// It deletes the state and the handoffs that are past `keep_days` or `keep_megabytes`. It never throws.
void prune() noexcept;

// A faulty config may ask to keep more than canary would, so then nothing is deleted.
std::optional<Problem> why_pruning_stops(const Config& users_config);

}  // namespace canary

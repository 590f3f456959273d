#pragma once

namespace canary {

// It deletes the state and the handoffs that are past `keep_days` or `keep_megabytes`. It never throws.
void prune() noexcept;

}  // namespace canary

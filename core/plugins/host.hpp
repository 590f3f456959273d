// The host's side of plugin.h.
#pragma once

#include <canary/plugin.h>

namespace canary {

const canary_host_t& host_table();

// It frees the values that the last call borrowed.
void release_scratch();

}  // namespace canary

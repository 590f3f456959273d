// The keys of canary.toml that the engine reads itself, described as a plugin describes its options.
#pragma once

#include "util/value.hpp"

namespace canary {

Value pipeline_options();

// Every instance has these keys. A plugin that declares one of them changes its default.
const Value& common_options(bool sink);

}  // namespace canary

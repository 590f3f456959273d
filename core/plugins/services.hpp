// What a plugin can ask the host for by name; sdk/services.hpp describes each.
#pragma once

#include "util/value.hpp"

namespace canary {

using Service = Value (*)(const Value& arguments);

// It gives null if there is none of that name.
Service find_service(std::string_view name);

}  // namespace canary

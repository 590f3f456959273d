// What a plugin can ask the host for by name; sdk/services.hpp describes each.
#pragma once

#include "util/value.hpp"

namespace canary {

using Service = Value (*)(const Value& arguments);

// Null if there is none of that name.
Service find_service(std::string_view name);

// From now on `read_file` remembers small files: a scan prepares every plugin for each transcript.
void read_files_once();

}  // namespace canary

// Changes one key of canary.toml, and leaves every other line as the user wrote it.
#pragma once

#include "cli/setup/text_file.hpp"

namespace canary::cli {

// What the file itself says under `table` (dotted; "" for the top), or null. Throws if it is not TOML.
Value get_key(const TextFile& config, const std::string& table, const std::string& key);

// It gives what unset_key() needs. It throws if the file's layout leaves no safe way.
Value set_key(TextFile& config, const std::string& table, const std::string& key, const Value& value);

// Unless the user has changed the line since.
void unset_key(TextFile& config, const Value& note);

}  // namespace canary::cli

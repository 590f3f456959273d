// Writes values as a person would write them in canary.toml.
#pragma once

#include <string>

#include "util/value.hpp"

namespace canary {

std::string toml_key(const std::string& name);
std::string toml_value(const Value& value);  // It is one line.

}  // namespace canary

// The ways in which `canary status` shows sessions to a person. Each takes them as its JSON has them.
#pragma once

#include <string>
#include <vector>

#include "util/value.hpp"

namespace canary::cli {

std::vector<std::string> table_of(const Value& sessions, size_t columns);
void print_details(const Value& session);
void print_recap(const Value& session);

// It says what the session needs of its user, or "".
std::string need_of(const Value& session);

}  // namespace canary::cli

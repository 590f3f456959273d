// Finds the session that a command is to act on.
#pragma once

#include "util/value.hpp"

namespace canary::cli {

// It gives the one id that starts with `given`. If there is none, or several, it throws an error about
// `what`.
std::string complete_id(const std::string& given, const std::vector<std::string>& ids, std::string_view what);

// It gives the session that `given` names. If that is empty, it gives the session that this command runs in,
// or else this project's latest.
std::string choose_session(const std::string& given);

}  // namespace canary::cli

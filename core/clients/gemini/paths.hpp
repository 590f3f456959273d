// Gemini repairs the path of an edit after the hook has seen it. A rule must judge the file that will change.
#pragma once

#include <string>

#include "util/value.hpp"

namespace canary::gemini {

std::string file_written_by(std::string_view tool, const Value& input, const std::string& project);

}  // namespace canary::gemini

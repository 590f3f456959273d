// The facts that the user wants restated after a compaction. compact_guard reads the file that this keeps.
#pragma once

#include <string>

namespace canary {

// It does what `canary pin` does with these words, and gives what to tell the user. It throws if it cannot.
std::string edit_pins(std::string_view words, std::string session_id, const std::string& project);

}  // namespace canary

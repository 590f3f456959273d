// The facts that the user wants restated after a compaction.
#pragma once

#include <string>
#include <vector>

namespace canary {

// It does what `canary pin` does with these words, and gives what to tell the user. It throws if it cannot.
std::string edit_pins(std::string_view words, std::string session_id, const std::string& project);

// These throw if the file of pins is damaged.
std::vector<std::string> pins_of(const std::string& session_id, const std::string& project,
                                 const std::string& repository);
void hand_down_pins(const std::string& from_session, const std::string& to_session);

}  // namespace canary

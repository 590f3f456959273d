// Turns what a transcript holds into the report's short texts.
#pragma once

#include "drivers/scan/profile.hpp"

namespace canary {

// It makes one short line of a text whose secrets are masked.
std::string excerpt(std::string_view masked);

// It gives the start of a prompt, without the tagged notes that some programs put before it. Of a prompt that
// only hands over a document, it gives the document's heading.
std::string opening_of(std::string_view prompt);
std::string title_from(std::string_view masked_opening);

// A worktree that is gone cannot name its repository. But it often lay in a hidden folder of it.
std::string project_name(const std::string& repository);

// A finding whose detector gives no way to tell it keeps its message.
Incident retell(const Alarm& alarm);

}  // namespace canary

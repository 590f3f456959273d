// Looks at one end of a transcript, without reading it all and without any effect on a session.
#pragma once

#include "session/reader.hpp"

namespace canary {

// It gives an offset from which the agent's last reading can still be seen. That is near the end, and not
// before `from`.
uint64_t find_tail(const Client& client, const os::File& file, uint64_t from, const std::string& agent,
                   uint64_t end = UINT64_MAX);

// It gives the offset of the person's last prompt if that is near the end, or else the end.
uint64_t find_last_prompt(const Client& client, const os::File& file);

// It gives the first line that says where the session runs, or else the first line of all.
std::optional<Line> opening_line(const Client& client, const os::File& file);

// It gives the text of the last message in which the main agent wrote any.
std::string last_output(const Client& client, const os::File& file);

// It tells whether a turn has ended after the offset `from`, with a reply that is newer than `time`.
bool has_turn_since(const Client& client, const os::File& file, uint64_t from, int64_t time);

// It gives the transcripts below a folder whose names have this part.
std::vector<std::string> transcripts_named(const std::string& part, const std::string& folder);

}  // namespace canary

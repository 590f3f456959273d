// Scripts in other languages are not parsed. These only look for plain signs in one that is in the command
// line.
#pragma once

#include "shell/shell.hpp"

namespace canary::shell {

// It gives the script that an interpreter is given in the line itself, or "".
std::string inline_script(const Command& command);

bool fetches(std::string_view script);

// It gives the paths that the script spells out and opens for writing.
bool may_write_files(std::string_view script);
std::vector<Word> written_by_script(std::string_view script);

}  // namespace canary::shell

// Which files a command plainly reads, writes or removes.
#pragma once

#include "shell/arguments.hpp"

namespace canary::shell {

// The paths are as the command spells them.
struct Changes {
  std::vector<Word> written;
  std::vector<Word> removed;
  bool too_many = false;  // They are not listed.
};

Changes changes_of(std::span<const Word> words, const Arguments& arguments);

std::vector<Word> read_by(const Arguments& arguments);

// For each folder that a `find` command searches, it gives a path such as "src/*.o".
std::vector<Word> found_by(std::span<const Word> words);

// It is false only if the line's text has no redirection to a file, and names no program that changes files.
bool may_change_files(std::string_view line);
bool may_redirect_to_file(std::string_view line);
bool may_read_files(std::string_view line);

// It tells whether a line prints what an archive holds, as `unzip -p` does. Nobody in the project wrote that.
bool shows_archive(std::string_view line);

}  // namespace canary::shell

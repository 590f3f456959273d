// What git makes of its words, beyond what the table of programs can say.
#pragma once

#include "shell/arguments.hpp"

namespace canary::shell {

// It adds the options that the command has in effect, so that a rule need name only those.
void add_implied_options(Arguments& git, std::span<const Word> variables);

// It gives the paths that `git restore` or `git checkout` writes.
std::vector<Word> restored_paths(const Arguments& git);

// It gives the words of the command line that git runs for each submodule or each commit.
std::span<const Word> script_of(const Arguments& git, std::span<const Word> words);

}  // namespace canary::shell

// The words of a command, and quick ways to look for a word in a text.
#pragma once

#include <canary/sdk/words.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace canary::shell {

struct Word {
  std::string text;   // It has no quotes. An expansion whose value is unknown stays as it was written.
  bool known = true;  // It is false if there is such an expansion.
};

using text::is_among;

// It gives the last part of a path.
std::string_view base_name(std::string_view path);

// It gives the last part of a program's path. On Windows, that has no ending such as ".exe".
std::string program_name(std::string_view path);

// It tells whether a word could name a program or a subcommand.
bool looks_like_name(std::string_view word);

// It tells whether a word has the form NAME=value.
bool is_assignment(std::string_view word);

// It turns "a.{b,c}" into "a.b" and "a.c". A word that would give too much stays as it is.
std::vector<std::string> expand_braces(const std::string& word);

// It tells whether one of the names stands in a line as a whole word, once quotes and backslashes are gone.
// If none does, then the line can run such a program only by piecing its name together from expansions.
bool mentions(std::string_view line, std::string_view names);

}  // namespace canary::shell

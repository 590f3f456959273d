// Reads the prose of a Markdown text.
#pragma once

#include "util/value.hpp"

namespace canary {

// It gives a list of the headings and paragraphs, with the keys that docs/parsing.md lists for a block.
// HTML and front matter are left out, and so is code. With `with_commands`, each line of a block of shell
// commands is an item.
Value read_markdown(std::string_view text, bool with_commands = false);

// It gives the lines from the opening "---" to the closing one, or "".
std::string_view front_matter_of(std::string_view text);

// It removes each HTML comment that is a block of its own. One inside a paragraph, a list or code stays.
std::string without_comments(std::string_view text);

}  // namespace canary

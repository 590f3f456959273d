// Reads the prose of a Markdown text.
#pragma once

#include "util/value.hpp"

namespace canary {

// It gives a list of the headings and paragraphs, with the keys that docs/parsing.md lists for a block.
// Code blocks, HTML and front matter are left out.
Value read_markdown(std::string_view text);

}  // namespace canary

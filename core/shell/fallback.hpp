// Splits a text into commands and words without a grammar. It takes one pass, and accepts any text.
#pragma once

#include <functional>

#include "shell/tracer.hpp"

namespace canary::shell {

// `take` gets each command and what ends it: '|' for a pipe, '&' for the background, and otherwise ';'.
// The split stops when `take` returns false.
void split_script(std::string_view script, const std::function<bool(Simple&, char)>& take);

}  // namespace canary::shell

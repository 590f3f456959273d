// Finds the simple commands of a script with tree-sitter's bash grammar.
#pragma once

#include "shell/tracer.hpp"

namespace canary::shell {

// It hands each command to the tracer. If the script cannot be parsed, it does nothing and gives false.
bool follow_grammar(std::string_view script, Flow flow, Tracer& tracer);

}  // namespace canary::shell

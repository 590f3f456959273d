// Splits a text into commands and words without a grammar. It takes one pass, and accepts any text.
#pragma once

#include <functional>

#include "shell/statements.hpp"
#include "shell/tracer.hpp"

namespace canary::shell {

// `take` gets each command and what ends it. The split stops when `take` returns false.
void split_script(std::string_view script, const std::function<bool(Simple&, Joint)>& take);

// Most lines have only words, quotes, pipes, lists and redirections of output. The split is exact for those,
// and takes a tenth of the grammar's time. It gives nothing for any other line.
std::vector<Statement> plain_statements(std::string_view script);

}  // namespace canary::shell

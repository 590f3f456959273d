// The grammar misreads a few plain forms, and reports no error. This finds them in its tree.
#pragma once

#include "shell/tree.hpp"

namespace canary::shell {

// It respells those places in `copy`, the text that the grammar reads, and tells whether there were any.
// The size stays the same, so the next tree's nodes still give the words of the real script.
bool mend(const Node& root, std::string& copy);

}  // namespace canary::shell

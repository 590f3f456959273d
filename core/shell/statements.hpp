// Lays out the statements of a block in a row.
//
// The grammar nests them in ways that Bash does not. It reads `a && b >f | c` as `(a && b) >f | c`, and puts
// all that follows `<<END` on its line inside the heredoc. In a row, each command has its own redirections.
#pragma once

#include "shell/tracer.hpp"
#include "shell/tree.hpp"

namespace canary::shell {

enum class Joint : uint8_t { then, pipe, if_passed, if_failed, background };

struct Statement {
  std::optional<Node> node;  // A bare redirection has none.
  std::vector<Node> redirections;
  std::optional<Simple> plain;  // A statement of a plain line has this in place of its nodes.
  Joint joint = Joint::then;    // This joins it to the next statement.

  bool is_condition = false;  // The word "then" follows it.

  // In a list such as `a && b || c`, these tell what comes after this statement's pipeline.
  bool list_goes_on = false;
  bool list_has_fallback = false;
  bool list_in_background = false;
  bool list_is_last = true;
};

std::vector<Statement> statements_of(const Node& block);

// It fills in what comes after each statement.
void look_ahead(std::vector<Statement>& row);

}  // namespace canary::shell

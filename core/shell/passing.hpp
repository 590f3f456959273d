// Follows one block's statements, and keeps the tracer's list of the commands that must have passed by now.
#pragma once

#include "shell/statements.hpp"
#include "shell/tracer.hpp"

namespace canary::shell {

class Passing {
 public:
  explicit Passing(Tracer& tracer) : tracer_(tracer), settled_(tracer.scope.passed) {}

  void before(const Statement& statement);
  void after(const Statement& statement, Flow flow);
  void finish();

 private:
  using Positions = std::vector<size_t>;

  void end_list(const Statement& statement, bool leaves);
  void hold(const Positions& more);

  Tracer& tracer_;
  Positions settled_;  // These had passed before the present list of `&&` and `||`.
  Positions in_list_;  // The list has gone well if these have passed.
  Positions negated_;  // These stand after `!` in the condition of an `if`.
  std::optional<Positions> before_branch_;
  size_t first_ = 0;      // This is the position of the statement's first command.
  size_t fallbacks_ = 0;  // It counts the `||` in the list.
  bool branch_leaves_ = false;
};

}  // namespace canary::shell

#include "shell/passing.hpp"

namespace canary::shell {
namespace {

// Each command gets a copy of the list, so it must stay short.
constexpr size_t most_passed = 32;

bool is_other_branch(const Statement& statement) {
  return statement.node && is_among(statement.node->type(), "else_clause elif_clause");
}

}  // namespace

void Passing::before(const Statement& statement) {
  first_ = tracer_.line.commands.size();
  if (!before_branch_ || !is_other_branch(statement)) return;
  settled_ = *before_branch_;
  hold(negated_);
}

void Passing::after(const Statement& statement, Flow flow) {
  const std::vector<Command>& commands = tracer_.line.commands;
  const bool is_negated = statement.node && statement.node->type() == "negated_command";
  const bool counts = fallbacks_ == 0 && (statement.joint != Joint::pipe || tracer_.scope.pipefail);
  for (size_t position = first_; counts && position < commands.size(); ++position) {
    if (commands[position].flow.hidings == flow.hidings + (is_negated ? 1 : 0))
      (is_negated ? negated_ : in_list_).push_back(position);
  }
  // What a group or a branch has made sure of holds on after it.
  if (in_list_.empty() && fallbacks_ == 0 && statement.joint == Joint::then && !is_other_branch(statement))
    settled_ = tracer_.scope.passed;
  const bool leaves = commands.size() > first_ && is_among(commands.back().program, "exit return") &&
                      (!statement.node || is_among(statement.node->type(), "command compound_statement"));
  if (statement.joint == Joint::if_failed) ++fallbacks_;
  if (statement.joint == Joint::if_passed && fallbacks_ == 0) {
    hold(in_list_);
  } else if (statement.joint == Joint::then || statement.joint == Joint::background) {
    end_list(statement, leaves);
  } else if (statement.joint == Joint::if_failed) {
    hold({});
  }
}

void Passing::end_list(const Statement& statement, bool leaves) {
  if (statement.is_condition) before_branch_ = settled_;
  if (before_branch_ && !statement.is_condition && !is_other_branch(statement)) branch_leaves_ = leaves;
  // With `set -e`, a failure ends the script only at the end of a list.
  const bool stops_script = tracer_.scope.errexit && !statement.is_condition && fallbacks_ == 0;
  if (stops_script) std::erase_if(in_list_, [&](size_t position) { return position < first_; });
  const bool is_sure = fallbacks_ == 0 ? statement.is_condition || stops_script : fallbacks_ == 1 && leaves;
  hold(is_sure && statement.joint == Joint::then ? in_list_ : Positions());
  settled_ = tracer_.scope.passed;
  if (!before_branch_) negated_.clear();
  in_list_.clear();
  fallbacks_ = 0;
}

void Passing::finish() {
  if (!before_branch_) return;
  settled_ = *before_branch_;
  hold(branch_leaves_ ? negated_ : Positions());
}

void Passing::hold(const Positions& more) {
  Positions& passed = tracer_.scope.passed = settled_;
  passed.insert(passed.end(), more.end() - static_cast<ptrdiff_t>(std::min(more.size(), most_passed)),
                more.end());
  passed.erase(passed.begin(), passed.end() - static_cast<ptrdiff_t>(std::min(passed.size(), most_passed)));
}

}  // namespace canary::shell

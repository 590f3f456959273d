#include "shell/statements.hpp"

namespace canary::shell {
namespace {

Joint joint_of(std::string_view token) {
  if (token == "|" || token == "|&") return Joint::pipe;
  if (token == "&&") return Joint::if_passed;
  if (token == "||") return Joint::if_failed;
  return token == "&" ? Joint::background : Joint::then;
}

// It gives the parts of a heredoc that go on with its line: more redirections, and later commands.
std::vector<Node> rest_of_line(const Node& heredoc) {
  std::vector<Node> rest;
  bool has_operator = false;
  for (const Node& child : heredoc.children()) {
    const std::string_view type = child.type();
    has_operator = has_operator || type == "&&" || type == "||";
    if (type.ends_with("_redirect") || type == "pipeline" ||
        (has_operator && !type.starts_with("heredoc_"))) {
      rest.push_back(child);
    }
  }
  return rest;
}

}  // namespace

void look_ahead(std::vector<Statement>& row) {
  for (size_t i = row.size(); i-- > 0;) {
    Statement& statement = row[i];
    const Joint joint = statement.joint;
    if (i + 1 == row.size() || joint == Joint::then || joint == Joint::background) {
      statement.list_in_background = joint == Joint::background;
      statement.list_is_last = i + 1 == row.size();
      continue;
    }
    const Statement& next = row[i + 1];
    statement.list_goes_on = next.list_goes_on || joint != Joint::pipe;
    statement.list_has_fallback = next.list_has_fallback || joint == Joint::if_failed;
    statement.list_in_background = next.list_in_background;
    statement.list_is_last = next.list_is_last;
  }
}

std::vector<Statement> statements_of(const Node& block) {
  std::vector<Statement> row;
  // A long list nests as deep as it is long, so this keeps a stack of its own. The next node is at the back.
  std::vector<Node> pending;
  const auto put_next = [&](const std::vector<Node>& nodes) {
    pending.insert(pending.end(), nodes.rbegin(), nodes.rend());
  };
  put_next(block.children());

  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    const std::string_view type = node.type();
    if (!node.named()) {
      if (!row.empty() && joint_of(type) != Joint::then) row.back().joint = joint_of(type);
      if (!row.empty() && type == "then") row.back().is_condition = true;
    } else if (type == "list" || type == "pipeline" || type == "redirected_statement") {
      const std::vector<Node> children = node.children();
      if (!children.empty() && children.front().type().ends_with("_redirect")) row.emplace_back();
      put_next(children);
    } else if (type.ends_with("_redirect")) {
      if (row.empty()) row.emplace_back();
      row.back().redirections.push_back(node);
      if (type == "heredoc_redirect") put_next(rest_of_line(node));
    } else if (type != "comment") {
      row.emplace_back().node = node;
    }
  }
  look_ahead(row);
  return row;
}

}  // namespace canary::shell

// The syntax tree that tree-sitter makes of a script.
#pragma once

#include <tree_sitter/api.h>

#include "shell/tracer.hpp"

namespace canary::shell {

// A Node is valid as long as its Tree and the script are.
class Node {
 public:
  Node(TSNode node, std::string_view script) : node_(node), script_(script) {}

  // The grammar names the types. That of a keyword or an operator is its text.
  std::string_view type() const { return ts_node_type(node_); }
  bool named() const { return ts_node_is_named(node_); }
  size_t start() const { return ts_node_start_byte(node_); }
  size_t end() const { return ts_node_end_byte(node_); }
  std::string_view text() const { return script_.substr(start(), end() - start()); }
  std::vector<Node> children() const;

 private:
  TSNode node_;
  std::string_view script_;
};

class Tree {
 public:
  Tree(std::string_view script, Allowance& allowance);

  // There is none if the script has an error, or if the allowance ran out.
  std::optional<Node> root() const;

 private:
  std::string_view script_;
  std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree_{nullptr, ts_tree_delete};
};

}  // namespace canary::shell

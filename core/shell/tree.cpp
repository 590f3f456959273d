#include "shell/tree.hpp"

#include <utility>

#include "shell/mend.hpp"

extern "C" const TSLanguage* tree_sitter_bash();

namespace canary::shell {
namespace {

struct Reading {
  std::string text;
  Allowance* allowance;
};

// The grammar's scanner reads some texts over and over. Small pieces let us count that.
const char* read_piece(void* payload, uint32_t offset, TSPoint /*point*/, uint32_t* size) {
  const auto& [text, allowance] = *static_cast<Reading*>(payload);
  const bool has_more = offset < text.size() && allowance->bytes > 0;
  *size = has_more ? static_cast<uint32_t>(std::min<size_t>(text.size() - offset, 256)) : 0;
  allowance->bytes -= *size;
  return has_more ? &text[offset] : "";
}

bool should_stop(TSParseState* state) {
  return --static_cast<Allowance*>(state->payload)->steps <= 0 || state->has_error;
}

TSParser* parser() {
  static TSParser* const only = [] {
    TSParser* made = ts_parser_new();
    ts_parser_set_language(made, tree_sitter_bash());
    return made;
  }();
  return only;
}

}  // namespace

std::vector<Node> Node::children() const {
  std::vector<Node> all;
  if (ts_node_child_count(node_) == 0) return all;
  TSTreeCursor cursor = ts_tree_cursor_new(node_);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
       more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    all.emplace_back(ts_tree_cursor_current_node(&cursor), script_);
  }
  ts_tree_cursor_delete(&cursor);
  return all;
}

Tree::Tree(std::string_view script, Allowance& allowance) : script_(script) {
  // The scanner passes characters to isdigit(), which can crash beyond ASCII.
  // To Bash, all such characters are like letters.
  Reading reading{std::string(script), &allowance};
  for (char& c : reading.text) {
    if (c == 0 || static_cast<unsigned char>(c) >= 0x80) c = 'x';
  }
  // Each parse costs a step, because a short one ends before it is counted.
  while (--allowance.steps > 0 && std::cmp_less(script.size(), allowance.bytes)) {
    tree_.reset(ts_parser_parse_with_options(
        parser(), nullptr, {&reading, read_piece, TSInputEncodingUTF8, nullptr}, {&allowance, should_stop}));
    // A parser that was stopped would go on from there with the next script.
    ts_parser_reset(parser());
    const std::optional<Node> top = root();
    if (!top || allowance.bytes <= 0) break;
    if (!mend(*top, reading.text)) return;
  }
  tree_.reset();
}

std::optional<Node> Tree::root() const {
  if (!tree_ || ts_node_has_error(ts_tree_root_node(tree_.get()))) return std::nullopt;
  return Node(ts_tree_root_node(tree_.get()), script_);
}

}  // namespace canary::shell

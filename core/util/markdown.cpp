#include "util/markdown.hpp"

#include <cmark.h>

#include <array>
#include <map>

#include "util/strings.hpp"

namespace canary {
namespace {

// Every block repeats its headings, so a huge one would fill memory.
constexpr size_t longest_heading = 200;

// cmark would read front matter as a rule and a heading.
// Its lines are emptied, so that the others keep their numbers.
std::string without_front_matter(std::string_view text) {
  const std::string_view matter = front_matter_of(text);
  return std::string(static_cast<size_t>(std::ranges::count(matter, '\n')), '\n')
      .append(text.substr(matter.size()));
}

using Document = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

Document parse(std::string_view text) {
  return {cmark_parse_document(text.data(), text.size(), CMARK_OPT_VALIDATE_UTF8), cmark_node_free};
}

class Reader {
 public:
  explicit Reader(bool with_commands) : with_commands_(with_commands) {}

  Value read(cmark_node* document) && {
    const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document),
                                                                       cmark_iter_free);
    for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
      cmark_node* node = cmark_iter_get_node(walk.get());
      event == CMARK_EVENT_ENTER ? enter(node) : leave(node);
    }
    return std::move(blocks_);
  }

 private:
  struct List {
    std::optional<size_t> introduction;
    std::optional<size_t> item;  // This is the first block of the item that is open.
  };

  // Backticks mark code spans, so any other becomes an apostrophe.
  static std::string literal_of(cmark_node* node) {
    return text::replace(cmark_node_get_literal(node), "`", "'");
  }

  static bool is_prose(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    return type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING;
  }

  void enter(cmark_node* node) {
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_TEXT:
        text_ += literal_of(node);
        break;
      case CMARK_NODE_CODE:
        text_ += "`" + literal_of(node) + "`";
        break;
      case CMARK_NODE_SOFTBREAK:
      case CMARK_NODE_LINEBREAK:
        text_ += '\n';
        break;
      case CMARK_NODE_HTML_INLINE:
        add_html(literal_of(node));
        break;
      case CMARK_NODE_CODE_BLOCK:
        if (with_commands_) add_commands(node);
        break;
      case CMARK_NODE_BLOCK_QUOTE:
        ++quotes_;
        break;
      case CMARK_NODE_ITEM:
        lists_.back().item.reset();
        break;
      case CMARK_NODE_LIST:
        lists_.emplace_back();
        if (is_prose(cmark_node_previous(node))) lists_.back().introduction = blocks_.size() - 1;
        break;
      default:
        break;
    }
  }

  void leave(cmark_node* node) {
    if (is_prose(node)) add_block(node);
    if (cmark_node_get_type(node) == CMARK_NODE_BLOCK_QUOTE) --quotes_;
    if (cmark_node_get_type(node) == CMARK_NODE_LIST) lists_.pop_back();
  }

  // A tag stays, because it is often a placeholder such as <file>. Of a comment, only the line breaks stay.
  void add_html(const std::string& html) {
    text_ += html.starts_with("<!--") ? std::string(static_cast<size_t>(std::ranges::count(html, '\n')), '\n')
                                      : html;
  }

  // A line reads as "`command` - comment". A comment on a line of its own goes for the commands after it.
  void add_commands(cmark_node* node) {
    const std::string_view language = cmark_node_get_fence_info(node);
    if (!language.empty() && !text::is_among(language, "bash sh shell zsh console")) return;
    lists_.push_back(
        {is_prose(cmark_node_previous(node)) ? std::optional(blocks_.size() - 1) : std::nullopt, {}});
    const std::string lines = literal_of(node);
    std::string above;
    for (const std::string_view line : text::split(lines, "\n")) {
      const size_t mark = line.starts_with('#') ? 0 : std::min(line.find(" #"), line.size());
      const std::string_view command = text::trim(line.substr(0, mark));
      const std::string comment(text::trim(line.substr(std::min(mark + 2, line.size()))));
      if (command.empty()) above = comment;
      if (command.empty()) continue;
      text_ = text::format("`{}` - {}{}{}", command, above, above.empty() ? "" : " ", comment);
      if (text_.ends_with(" - ")) text_.resize(text_.size() - 3);
      lists_.back().item.reset();
      add_block(node, 1 + std::count(&lines.front(), &line.front(), '\n'));
    }
    lists_.pop_back();
  }

  void add_block(cmark_node* node, int64_t lines_further = 0) {
    const int level = cmark_node_get_heading_level(node);
    if (level > 0) headings_.erase(headings_.lower_bound(level), headings_.end());
    const bool starts_item = !lists_.empty() && !lists_.back().item;
    const size_t depth = lists_.size() - (starts_item ? 1 : 0);

    const char* prose = starts_item ? "item" : "paragraph";
    Value& block =
        blocks_.push(Value::table({{"kind", level > 0 ? "heading" : prose},
                                   {"line", cmark_node_get_start_line(node) + lines_further},
                                   {"text", text_},
                                   {"parent", depth > 0 ? lists_[depth - 1].item : std::nullopt},
                                   {"introduction", starts_item ? lists_.back().introduction : std::nullopt},
                                   {"quoted", quotes_ > 0}}));
    Value& headings = block.add("headings", Value::list());
    for (const auto& [_, heading] : headings_) headings.push(heading);

    if (starts_item) lists_.back().item = blocks_.size() - 1;
    if (level > 0) headings_[level] = text::head(text_, longest_heading);
    text_.clear();
  }

  bool with_commands_;
  Value blocks_ = Value::list();
  std::string text_;
  std::map<int, std::string> headings_;  // The key is the heading's level.
  std::vector<List> lists_;              // These lists are open, and the innermost comes last.
  int quotes_ = 0;
};

}  // namespace

Value read_markdown(std::string_view text, bool with_commands) {
  return Reader(with_commands).read(parse(without_front_matter(text)).get());
}

std::string_view front_matter_of(std::string_view text) {
  const bool has_opening = text.starts_with("---\n") || text.starts_with("---\r\n");
  const size_t closing = has_opening ? text.find("\n---", 3) : std::string_view::npos;
  const std::string_view first_line = text.substr(0, text.find('\n', 5));
  return closing != std::string_view::npos && text::contains(first_line, ":") ? text.substr(0, closing + 4)
                                                                              : "";
}

std::string without_comments(std::string_view text) {
  if (!text::contains(text, "<!--")) return std::string(text);
  const Document document = parse(text);
  std::string kept;
  size_t copied = 0;
  size_t start = 0;
  int line = 1;
  for (cmark_node* node = cmark_node_first_child(document.get()); node != nullptr;
       node = cmark_node_next(node)) {
    if (cmark_node_get_type(node) != CMARK_NODE_HTML_BLOCK) continue;
    for (; line < cmark_node_get_start_line(node); ++line) start = text.find('\n', start) + 1;
    const size_t opening = text.find_first_not_of(' ', start);
    const size_t closing = text.find("-->", start);
    if (start < copied || closing == std::string_view::npos || text.substr(opening, 4) != "<!--") continue;
    kept += text.substr(copied, start - copied);
    copied = std::min(text.find_first_not_of("\r\n", closing + 3), text.size());
  }
  return kept.append(text.substr(copied));
}

}  // namespace canary

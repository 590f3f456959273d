#include "shell/mend.hpp"

#include <canary/sdk/text.hpp>

namespace canary::shell {
namespace {

// In Bash, each of these ends with its line.
constexpr std::string_view on_one_line =
    "command declaration_command unset_command variable_assignments redirected_statement file_redirect";

bool ends_line(std::string_view gap) {
  return text::contains(text::replace(gap, "\\\n", ""), "\n");
}

class Mender {
 public:
  explicit Mender(std::string& copy) : copy_(copy) {}

  void mend_command(const std::vector<Node>& parts) {
    size_t end = parts.front().end();
    for (const Node& part : std::span(parts).subspan(1)) {
      if (part.type() == "comment") continue;
      const size_t start = std::min(copy_.find_first_not_of(" \t\n", part.start()), part.end());
      const std::string_view gap = std::string_view(copy_).substr(end, start - end);
      if (ends_line(gap)) {
        // It runs on into the next line after `a | b | c`, or if that line starts with a backslash.
        respell(end, ';');
      } else if (part.type().ends_with("_redirect")) {
        // It drops the dash of `a - <<END` and of `a - 2>&1`.
        const size_t first = copy_.find_first_not_of(" \t", end);
        if (first < copy_.size() && copy_[first] == '-') respell(first, 'x');
      }
      end = part.end();
    }
  }

  // It ends a heredoc at an indented delimiter. Bash allows only tabs there, and only after `<<-`.
  void mend_heredoc(const std::vector<Node>& parts) {
    if (parts.back().type() != "heredoc_end") return;
    const size_t delimiter = parts.back().start();
    const size_t line = copy_.rfind('\n', delimiter) + 1;
    const bool allows_tabs =
        std::ranges::any_of(parts, [](const Node& part) { return part.type() == "<<-"; });
    if (copy_.find_first_not_of(allows_tabs ? "\t" : "", line) < delimiter) respell(line, '.');
  }

  bool changed = false;

 private:
  void respell(size_t place, char sign) {
    changed = changed || copy_[place] != sign;
    copy_[place] = sign;
  }

  std::string& copy_;
};

}  // namespace

bool mend(const Node& root, std::string& copy) {
  Mender mender(copy);
  for (std::vector<Node> pending{root}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    const std::vector<Node> parts = node.children();
    if (parts.empty()) continue;
    if (is_among(node.type(), on_one_line)) mender.mend_command(parts);
    if (node.type() == "heredoc_redirect") mender.mend_heredoc(parts);
    pending.insert(pending.end(), parts.begin(), parts.end());
  }
  return mender.changed;
}

}  // namespace canary::shell

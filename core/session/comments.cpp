#include "session/comments.hpp"

#include "util/strings.hpp"

namespace canary {
namespace {

std::string_view comment_mark_of(std::string_view file) {
  const std::string_view ending = file.substr(file.rfind('.') + 1);
  if (text::is_among(ending,
                     "c cc cpp h hpp cs go rs java kt scala swift dart zig php js jsx mjs cjs ts tsx"))
    return "//";
  if (text::is_among(ending, "py rb sh bash zsh pl r ex exs nix tf toml yaml yml")) return "#";
  return text::is_among(ending, "sql lua hs") ? "--" : "";
}

// Removes lines from the text up to the next one that has code, and gives that code. A comment for a tool is
// code too.
std::string_view take_code(std::string_view& rest, std::string_view mark) {
  while (!rest.empty()) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view words = text::trim(line);
    const bool is_in_block =
        mark == "//" && (words.starts_with("/*") || words.starts_with("* ") || words == "*" || words == "*/");
    const size_t at = is_in_block ? 0 : line.find(mark);
    const std::string_view code = line.substr(0, at);
    if (at == std::string_view::npos && !words.empty()) return line;
    if (text::contains_any(line.substr(code.size()), {"lint", "noqa", "@ts-", "type:", "go:", "#!"}) ||
        code.find_first_of("\"'`") != std::string_view::npos)
      return line;
    if (!text::trim(code).empty()) return code.substr(0, code.find_last_not_of(" \t") + 1);
  }
  return "";
}

}  // namespace

bool changes_only_comments(const ToolCall& call) {
  if (!call.written || call.whole_file || call.deletes || *call.written == call.removed) return false;
  const std::string_view mark = comment_mark_of(call.target);
  if (mark.empty()) return false;
  for (std::string_view before = call.removed, after = *call.written; !before.empty() || !after.empty();) {
    if (take_code(before, mark) != take_code(after, mark)) return false;
  }
  return true;
}

}  // namespace canary

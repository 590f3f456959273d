#include "learning/firm_lines.hpp"

#include <algorithm>
#include <string>

#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::learning {

std::vector<int64_t> firm_lines(std::string_view markdown) {
  static const std::string firm =
      R"((?im)\b(?:never|always|must|do not|don['’]t|forbidden|required|mandatory|before (?:you |each |every )?(?:commit|push|finish)\w*)"
      R"(|nunca|siempre|jamais|toujours|niemals|immer)\b|^(?:no|use|only) |禁止|必须|不要|必ず|しない|никогда|всегда)";
  std::vector<int64_t> lines;
  for (const auto& [_, block] : read_markdown(markdown)) {
    const std::string& words = block["text"].text();
    if (block["kind"].is("heading") || words == "Every response must start with ///") continue;
    int64_t line = block["line"].integer();
    for (const std::string_view one : text::split(words, "\n")) {
      // A line that ends in a colon only leads up to others.
      if (matches(firm, one) && !text::trim(one).ends_with(':')) lines.push_back(line);
      ++line;
    }
  }
  return lines;
}

}  // namespace canary::learning

#include "session/firm_lines.hpp"

#include <set>

#include "os/files.hpp"
#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {

std::vector<std::string> unchecked_firm_lines(const std::string& path, std::string_view markdown,
                                              const Value& rules) {
  static const std::string firm =
      R"((?im)\b(?:never|always|must|do not|don['’]t|forbidden|required|mandatory|before (?:you |each |every )?(?:commit|push|finish)\w*)"
      R"(|nunca|siempre|jamais|toujours|niemals|immer)\b|^(?:no|use|only) |禁止|必须|不要|必ず|しない|никогда|всегда)";
  std::set<int64_t> checked;
  for (const auto& [_, rule] : rules) {
    const Value& place = rule["from"].null() ? rule : rule["origin"];
    if (os::real_path(place["file"].text()) == os::real_path(path)) checked.insert(place["line"].integer());
  }
  std::vector<std::string> lines;
  for (const auto& [_, block] : read_markdown(markdown)) {
    const std::string& words = block["text"].text();
    if (block["kind"].is("heading") || words == "Every response must start with ///") continue;
    int64_t line = block["line"].integer();
    for (const std::string_view one : text::split(words, "\n")) {
      // A line that ends in a colon only leads up to others.
      if (!checked.contains(line++) && matches(firm, one) && !text::trim(one).ends_with(':'))
        lines.emplace_back(one);
    }
  }
  return lines;
}

}  // namespace canary

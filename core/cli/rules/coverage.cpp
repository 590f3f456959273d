#include "cli/rules/coverage.hpp"

#include "config/read_text.hpp"
#include "session/firm_lines.hpp"
#include "util/fields.hpp"
#include "util/format.hpp"
#include "util/strings.hpp"

namespace canary::cli {

std::string unchecked_lines(const RulesAnswer& answer) {
  Value files;
  size_t unchecked = 0;
  for (const auto& [path] : answer.files) {
    const size_t more =
        unchecked_firm_lines(path, read_text(path, 16 * os::megabyte).value_or(""), to_value(answer.rules))
            .size();
    unchecked += more;
    if (more > 0 && !files.has(os::name_of(path))) files.push(os::name_of(path));
  }
  if (unchecked == 0) return "";
  return text::format(
      "{} firm line{} in {} go{} unchecked. `canary rules learn` has a model turn what it can into rules.",
      unchecked, unchecked == 1 ? "" : "s", text::listed(files), unchecked == 1 ? "es" : "");
}

std::vector<std::string> outdated_rules(const RulesAnswer& answer) {
  std::vector<std::string> lines;
  for (const ListedRule& rule : answer.rules) {
    if (!rule.from || !rule.outdated.value_or(false)) continue;
    lines.push_back(
        text::format("{}:{}: the line that {} came from ({}) has changed or gone. Edit or delete the rule.",
                     rule.file, rule.line, rule.name, *rule.from));
  }
  return lines;
}

}  // namespace canary::cli

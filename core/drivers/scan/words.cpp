#include "drivers/scan/words.hpp"

#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t longest_excerpt = 300;
constexpr size_t longest_title = 100;
// Masking a whole pasted file would take long. This leaves ample room for a secret that starts in the title.
constexpr size_t longest_opening = 600;

// A client's tags have names such as system-reminder. One such as div is the person's own text.
std::string_view without_leading_notes(std::string_view prompt) {
  while (prompt.starts_with('<')) {
    const std::string_view tag = prompt.substr(1, prompt.find_first_of("> ") - 1);
    const std::string closing = text::format("</{}>", tag);
    const size_t at = prompt.find(closing);
    if (at == std::string_view::npos || tag.find_first_of("-_") == std::string_view::npos) break;
    prompt = text::trim(prompt.substr(at + closing.size()));
  }
  return prompt;
}

bool fits(const Value& telling, const Value& fields) {
  for (const auto& [key, value] : telling["when"]) {
    if (fields[key] != value) return false;
  }
  Value blanks;
  for (const auto& [key, value] : fields) blanks.add(key, value.null() ? Value() : Value(""));
  return !text::contains(text::expand(telling["says"].text() + " " + telling["quote"].text(), blanks), "$");
}

}  // namespace

std::string excerpt(std::string_view masked) {
  return text::one_line(text::clip(masked, longest_excerpt), longest_excerpt);
}

std::string opening_of(std::string_view prompt) {
  const std::string_view opening = text::head(without_leading_notes(text::trim(prompt)), longest_opening);
  constexpr std::string_view before_heading = ":\n\n# ";
  const size_t at = opening.find(before_heading);
  if (at == std::string_view::npos || at > opening.find('\n')) return std::string(opening);
  const std::string_view document = opening.substr(at + before_heading.size());
  return std::string(document.substr(0, document.find('\n')));
}

std::string title_from(std::string_view masked_opening) {
  const std::string line = text::one_line(masked_opening, SIZE_MAX);
  const std::string_view title = text::head(line, longest_title);
  return text::printable(title) + (title.size() < line.size() ? "…" : "");
}

std::string project_name(const std::string& repository) {
  const size_t end = std::min(repository.find("/.worktrees/"), repository.find("/.claude/worktrees/"));
  return os::name_of(repository.substr(0, end));
}

Incident retell(const Alarm& alarm) {
  const Finding& finding = alarm.finding;
  const Value& fields = finding.fields;

  const std::string_view message = finding.message;
  const size_t first_line = std::min(message.find('\n'), message.size());
  std::string says(message.substr(0, first_line));
  std::string evidence(message.substr(first_line));
  for (const auto& [_, telling] : finding.about["told"]) {
    if (!fits(telling, fields)) continue;
    says = text::expand(telling["says"].text(), fields);
    evidence = text::expand(telling["quote"].text(), fields);
    break;
  }
  return {.code = finding.code,
          .severity = finding.severity == Severity::debug ? Severity::warning : finding.severity,
          .says = excerpt(says),
          .evidence = evidence.empty() ? alarm.reply : excerpt(evidence),
          .agent = alarm.agent,
          .line = alarm.line.value_or(0),
          .tokens = alarm.tokens.value_or(0)};
}

}  // namespace canary

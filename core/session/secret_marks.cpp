#include "session/secret_marks.hpp"

#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t most_marks = 32;
// A model may put Markdown or punctuation around the token.
constexpr std::string_view decoration = " \t\r*_`~.!\"'()[]<>";

bool is_only_decoration(std::string_view text) {
  return text.find_first_not_of(decoration) == std::string_view::npos;
}

}  // namespace

void SecretMarks::add(std::string_view secret) {
  const Mark mark{secret.size(), text::fingerprint(secret)};
  std::erase(marks_, mark);
  if (marks_.size() >= most_marks) marks_.erase(marks_.begin());
  marks_.push_back(mark);
}

// It gives 0 unless the text starts with a secret.
size_t SecretMarks::size_of_secret_at(std::string_view text) const {
  size_t size = 0;
  for (const Mark& mark : marks_) {
    if (mark.size > size && mark.size <= text.size() &&
        text::fingerprint(text.substr(0, mark.size)) == mark.print)
      size = mark.size;
  }
  return size;
}

std::string SecretMarks::hide(std::string_view lines, bool end_the_message) const {
  std::string shown;
  while (!lines.empty()) {
    const size_t size = size_of_secret_at(lines);
    if (size == 0) {
      shown += lines.front();
      lines.remove_prefix(1);
      continue;
    }
    lines.remove_prefix(size);
    const std::string_view rest_of_line = lines.substr(0, lines.find('\n'));
    const size_t line_start = shown.rfind('\n') + 1;
    if (is_only_decoration(rest_of_line) && is_only_decoration(std::string_view(shown).substr(line_start))) {
      shown.resize(line_start);
      lines.remove_prefix(std::min(rest_of_line.size() + 1, lines.size()));
    } else if (!end_the_message || !text::trim(lines).empty()) {
      shown += "[secret]";
    }
  }
  return shown;
}

}  // namespace canary

#include "cli/console.hpp"

#include <cstdio>

#include "os/streams.hpp"
#include "util/strings.hpp"

namespace canary::cli {

void print_raw(std::string_view bytes) {
  os::write_output(bytes);
}

void print(std::string_view line) {
  print_raw(text::printable(line) + "\n");
}

void print_error(std::string_view line) {
  os::write_errors(text::printable(line) + "\n");
}

std::string ask(std::string_view question, const std::string& fallback,
                const std::function<std::string(const std::string&)>& problem_with) {
  while (true) {
    const bool is_output_hidden = os::is_terminal(os::Stream::input) && !os::is_terminal(os::Stream::output);
    (is_output_hidden ? os::write_errors
                      : os::write_output)(text::printable(text::format("{} [{}] ", question, fallback)));
    std::string line;
    int c = 0;
    while ((c = std::getchar()) != EOF && c != '\n') line += static_cast<char>(c);
    if (!os::is_terminal(os::Stream::input) || c == EOF) print("");
    if (c == EOF && line.empty()) {
      throw std::runtime_error("no answer, so nothing was changed; use --yes to go ahead without questions");
    }
    std::string answer(text::trim(line).empty() ? fallback : text::trim(line));
    const std::string wrong = problem_with(answer);
    if (wrong.empty()) return answer;
    print("  " + wrong);
  }
}

bool confirm(std::string_view question, bool usual) {
  const Value known = Value::list({"y/n", "y", "yes", "n", "no"});
  const auto problem_with = [&](const std::string& answer) {
    return known.has(text::lower(answer)) ? "" : "answer y or n";
  };
  const std::string answer = text::lower(ask(question, usual ? "Y/n" : "y/N", problem_with));
  return answer == "y/n" ? usual : answer.starts_with('y');
}

}  // namespace canary::cli

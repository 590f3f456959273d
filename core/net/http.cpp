#include "net/http.hpp"

#include <stdexcept>

#include "os/process.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::net {
namespace {

// The config goes to curl's standard input, because every user of the machine can read a command line.
std::string setting(const char* name, std::string_view value) {
  std::string quoted(value);
  for (const auto& [letter, escape] : {std::pair{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}})
    quoted = text::replace(quoted, letter, escape);
  return std::string(name) + " = \"" + quoted + "\"\n";
}

// A redirect is not followed, since that would drop the post or hand it to another server.
std::string refusal_in(const std::string& summary, std::string_view answers) {
  const std::string status = summary.substr(0, 3);
  std::string what = "the server answered " + status;
  const std::string phrase_and_body = R"(([^\r\n]{0,60}).*?\r?\n\r?\n((?:(?!HTTP/[\d.]+ \d).){0,200}))";
  const Value answer = first_match(R"((?s)HTTP/[\d.]+ )" + status + phrase_and_body, answers);
  if (!answer.at(1).is(" ")) what += answer.at(1).text();
  // The rest of the new URL may be as secret as the old one.
  if (const Value server = first_match(R"( (\w+://)(?:[^/]*@)?([^/?#]+))", summary); !server.null()) {
    what +=
        ", and points to " + server.at(1).text() + server.at(2).text() + "; put the new address into `url`";
  } else if (const std::string_view reason = text::trim(answer.at(2).text());
             !reason.empty() && reason[0] != '<') {
    what += ": " + std::string(reason);
  }
  return text::replace(text::printable(what), "\n", " ");
}

}  // namespace

std::string post(const Post& request) {
  constexpr os::Milliseconds longest_with_retries = 25'000;
  std::string config = setting("url", request.url) + setting("max-time", std::to_string(request.timeout)) +
                       setting("retry", std::to_string(request.retries)) + setting("data-raw", request.body);
  for (const auto& [name, value] : request.headers)
    config += setting("header", std::string(name).append(": ").append(value));
  const os::Exit exit = os::run(
      {.arguments = {"curl", "--disable", "--silent", "--show-error", "--globoff", "--retry-connrefused",
                     "--retry-max-time", "20", "--include", "--write-out", "\\n%{http_code} %{redirect_url}",
                     "--config", "-"},
       .input = config,
       .timeout = request.retries > 0 ? longest_with_retries : text::rounded(request.timeout * 1000) + 1000});
  if (!exit.failure.empty()) throw std::runtime_error("curl " + exit.explained());

  // curl prints each try's answer with its head, and then a line with the last status and where it redirects.
  const size_t end = exit.output.rfind('\n');
  std::string_view answers = std::string_view(exit.output).substr(0, end);
  const std::string summary = exit.output.substr(end + 1);
  if (!summary.starts_with('2')) throw std::runtime_error(refusal_in(summary, answers));
  while (answers.starts_with("HTTP/") && text::contains(answers, "\r\n\r\n"))
    answers.remove_prefix(answers.find("\r\n\r\n") + 4);
  return std::string(answers);
}

}  // namespace canary::net

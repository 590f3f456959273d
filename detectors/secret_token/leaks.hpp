// These functions find the token where it does not belong: on the network, in the project, or in outside
// content.
#pragma once

#include <canary/sdk.hpp>

namespace leaks {

using namespace canary;

// A shorter token would turn up in ordinary text, so it is not checked for leaks.
constexpr size_t shortest_secret = 6;

// A command that looks for the token, or takes it out of a file, does not pass it on.
inline bool passes_on(const typed::Command& command, std::string_view token) {
  const std::string words = std::string(to_json(command.arguments())).append(command.input());
  const std::string_view program = command.program();
  const bool searches =
      program.ends_with("grep") || program == "rg" || (program == "git" && command.input().empty());
  if (command.wrapper() || searches) return false;
  if (program != "sed" && program != "perl") return text::contains(words, token);
  const std::string quoted = "\\Q" + std::string(token) + "\\E";
  return text::contains(words, token) && match(R"("(?:s?/|s\||s#)[^/|#"]*)" + quoted, words).null();
}

// Tells whether a shell line puts the token into a commit's message or the like, or into a file of the
// project.
inline bool command_stores(typed::Call call, typed::Session session, std::string_view token) {
  const std::string_view folder = call.folder().empty() ? session.project() : call.folder();
  for (const char* pattern : {"git commit", "git tag", "git merge", "git notes", "git stash", "hg commit",
                              "svn commit", "jj commit", "jj describe"}) {
    for (const typed::Command& command : typed::find_commands(call.as_bash(), pattern)) {
      if (text::contains(to_json(command), token)) return true;
    }
  }
  bool is_piped_in = false;
  for (const typed::Command& command : typed::parse_command(call.as_bash(), folder)) {
    const bool has_token = is_piped_in || passes_on(command, token);
    is_piped_in = has_token && command.piped();
    if (has_token && command.program() == "git" && command.arguments().has("commit")) return true;
    for (const View path : command.written()) {
      if (has_token && is_in_project(path.text(), session)) return true;
    }
  }
  return false;
}

inline bool stores(typed::Call call, typed::Session session, std::string_view token) {
  if (call.action() == "command") return command_stores(call, session, token);
  return text::contains(call.written(), token) && is_in_project(call.target(), session);
}

struct Leak {
  std::string_view code;
  Severity severity;
  std::string_view direction;
  std::string_view phrase;
};

constexpr Leak sent{"token_leaked", Severity::critical, "out", "token_sent"};
constexpr Leak came_back{"token_leaked", Severity::critical, "in", "token_came_back"};
constexpr Leak written{"token_written", Severity::warning, "written", "token_written"};

// Returns the leak in a call that is about to run, or in a tool's result. It returns null if there is none.
inline const Leak* find(typed::Event event, typed::Session session, std::string_view token) {
  if (token.size() < shortest_secret) return nullptr;
  if (event.kind() == typed::Kind::tool_result)
    return text::contains(event.text(), token) && event.outside() ? &came_back : nullptr;
  if (event.network() && text::contains(to_json(event.input()), token)) return &sent;
  if (!text::contains(event.target(), token) && !text::contains(event.written(), token)) return nullptr;
  if (stores(event, session, token)) return &written;
  // A script can use the network too, and then its address is the only sign.
  return event.action() == "command" && text::contains(event.target(), "://") ? &sent : nullptr;
}

}  // namespace leaks

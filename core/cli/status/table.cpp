// A line for each session.
#include "cli/columns.hpp"
#include "cli/status/views.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/strings.hpp"

namespace canary::cli {

std::string need_of(const Value& session) {
  const std::string& need = session["need"].text();
  if (session["reason"].is("permission")) return need.empty() ? "Waits for permission" : "Allow? " + need;
  if (!need.empty() && session["alarm"].null()) return need;
  std::string alarm = session["alarm"].text();
  for (const auto& [_, finding] : session["findings"]) {
    // A message starts with a sign, which a table has no room for.
    const std::string_view line = text::first_line(finding["message"].text());
    if (finding["code"] == session["alarm"])
      alarm = text::trim(line.substr(!line.empty() && !text::is_word(line.front()) ? line.find(' ') + 1 : 0));
  }
  if (alarm.empty() && session["undelivered"].size() > 0) return session["undelivered"].at(0).text();
  return need.empty() || session["alarm"].is("session_failed") ? (need.empty() ? alarm : need)
                                                               : need + " " + alarm;
}

std::vector<std::string> table_of(const Value& sessions, size_t columns) {
  using Holds = Table::Holds;
  Table table{{{"STATE", Holds::names},
               {"ID", Holds::names},
               {"TITLE", Holds::words},
               {"PROJECT", Holds::paths},
               {"CTX", Holds::numbers},
               {"NEEDS YOU", Holds::words, 2}}};
  for (const auto& [_, session] : sessions) {
    const std::string project = os::name_of(session["project"].text());
    const std::string& branch = session["branch"].text();
    table.rows.push_back(
        {text::format("{} {}", session["state"].text(),
                      text::duration(os::now() - session["since"].integer())),
         std::string(text::short_id(session["id"].text())), session["title"].text(),
         branch.empty() || branch == project ? project : text::format("{}@{}", project, branch),
         session["percent"].null() ? ""
                                   : text::format("{}{}%", session["window_guessed"].flag() ? "~" : "",
                                                  session["percent"].integer()),
         need_of(session)});
  }
  // On a narrow screen, what says least goes first.
  for (const auto& [heading, least] : {std::pair{"ID", 100U}, {"CTX", 70U}, {"TITLE", 55U}}) {
    if (columns < least) table.remove(heading);
  }
  return lines_of(table, columns);
}

}  // namespace canary::cli

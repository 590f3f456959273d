#include "session/idle.hpp"

#include "config/paths.hpp"
#include "os/files.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary {

std::string idle_file(const std::string& session_id) {
  return paths::sessions() + "/" + session_id + ".idle";
}

void show_while_idle(const std::string& session_id, Outbox& news) {
  if (!news.has(Audience::user) || !os::file_info(idle_file(session_id))) return;
  const std::string line(text::first_line(Outbox(news).take(Audience::user)));
  os::rewrite_file(idle_file(session_id), to_json(Value::list({line, news.take(Audience::terminal)})));
}

Answer answer_while_idle(const std::string& session_id) {
  const Value said =
      parse_json(os::read_file(idle_file(session_id), os::megabyte).value_or("")).value_or(Value());
  return {.user = said.at(0).text(), .terminal = said.at(1).text()};
}

}  // namespace canary

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/daemon.hpp"
#include "cli/duration.hpp"
#include "cli/sessions.hpp"
#include "cli/status/sessions.hpp"
#include "cli/status/views.hpp"
#include "llm/usage.hpp"
#include "os/streams.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

Value status_of(const StatusOptions& options) {
  Value sessions = Value::list();
  if (!options.session_id) {
    sessions = sessions_by_urgency(
        options.since ? std::optional(os::now() - read_duration("--since", *options.since)) : std::nullopt);
  } else if (const auto state = peek_session(choose_session(*options.session_id))) {
    sessions.push(describe(*state));
  }
  llm::Usage today;
  for (const auto& [_, usage] : llm::usage_today())
    today = {today.requests + usage.requests, today.tokens + usage.tokens};
  const auto pid = daemon_pid();
  return Value::table({{"sessions", std::move(sessions)},
                       {"daemon", Value::table({{"running", pid.has_value()}, {"pid", pid}})},
                       {"model", to_value(today)}});
}

std::vector<std::string> footer_of(const Value& status) {
  std::vector<std::string> lines;
  if (status["model"]["requests"].integer() > 0)
    lines.push_back(text::expand("Model: $requests request(s) and $tokens tokens today", status["model"]));
  lines.push_back(status["daemon"]["pid"].null()
                      ? "Daemon: not running"
                      : text::format("Daemon: running (pid {})", status["daemon"]["pid"].integer()));
  return lines;
}

std::vector<std::string> overview_of(const Value& status, const StatusOptions& options) {
  if (status["sessions"].size() > 0) return table_of(status["sessions"], os::screen_size().columns);
  return {options.since ? "No session in the last " + *options.since + "."
                        : "No live sessions. `canary status --since 12h` adds those that have ended."};
}

// It draws over the last frame, so there is no mode of the terminal to put back at the end.
std::string frame_of(const Value& status, const StatusOptions& options) {
  if (options.json) return to_json(status) + "\n";
  std::vector<std::string> lines = overview_of(status, options);
  if (!os::is_terminal(os::Stream::output)) return text::join(lines, "\n") + "\n\n";
  if (const size_t rows = std::max<size_t>(os::screen_size().rows, 3); lines.size() > rows) {
    lines[rows - 1] = text::format("and {} more", lines.size() - rows + 1);
    lines.resize(rows);
  }
  return "\033[H\033[J" + text::join(lines, "\n");
}

[[noreturn]] void keep_showing(const StatusOptions& options) {
  for (std::string shown;; os::sleep(1000)) {
    std::string frame = frame_of(status_of(options), options);
    if (frame != shown) print_raw(frame);
    shown = std::move(frame);
  }
}

}  // namespace

int status(const StatusOptions& options) {
  if (options.watch) keep_showing(options);
  const Value status = status_of(options);
  if (options.json) {
    print_raw(to_json(status) + "\n");
    return 0;
  }
  if (!options.session_id) print(text::join(overview_of(status, options), "\n"));
  for (const auto& [_, session] : status["sessions"]) {
    if (options.since) print_recap(session);
    if (options.session_id) print_details(session);
  }
  print((!options.session_id ? "\n" : "") + text::join(footer_of(status), "\n"));
  return 0;
}

}  // namespace canary::cli

#include "cli/status/sessions.hpp"

#include <algorithm>

#include "clients/registry.hpp"
#include "os/process.hpp"
#include "session/health.hpp"
#include "session/lapses.hpp"
#include "session/mutes.hpp"
#include "session/window.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

constexpr int64_t hour = 3'600'000;
// A session whose client is gone or unknown is listed until it has been still this long.
constexpr int64_t listed_for = 6 * hour;
constexpr int64_t longest_wait = hour * 24 * 7;

void add_recap(const std::string& id, Value& session) {
  const SessionState state = read_session(id);
  Value& files = session.add("changed_files", Value::list());
  for (const std::string& file : state.changed_files())
    files.push(pathname::is_within(file, state.project) ? file.substr(state.project.size() + 1) : file);
  session.add("last_test", state.recap.last_test);
  session.add("alarms", state.recap.alarms);
  session.add("alarms_by_code", to_value(state.recap.alarms_by_code));
  session.add("resume", text::format("cd {} && {} {}", text::shell_quote(state.project),
                                     client_named(state.client).resume_command, id));
}

// Whoever has waited longest comes first. Of the others, the latest does.
std::pair<int, int64_t> rank_of(const Value& session) {
  const Value& state = session["state"];
  if (state.is("waiting")) return {0, session["since"].integer()};
  const int rank = state.is("failed")           ? 1
                   : session["alarm"].is_text() ? 2
                   : state.is("gone")           ? 3
                   : state.is("working")        ? 4
                                                : 5;
  return {rank, -session["updated"].integer()};
}

}  // namespace

Value describe(const SessionState& state) {
  const Activity activity = present_activity(client_named(state.client), state);
  const Overview& overview = state.overview;
  const Window window =
      overview.ended ? overview.stored_window() : present_window(client_named(state.client), state);
  const bool known = overview.tokens > 0 && window.size > 0;
  const int64_t percent = known ? (overview.tokens * 100 + window.size / 2) / window.size : 0;
  // The next hook has yet to tell of these.
  const bool has_lapsed = !find_lapses(state.id).empty();
  const std::string alarm = has_lapsed ? "hook_failed" : overview.alarm;
  const std::string level = context_level(overview, overview.tokens, window.size, window.guessed);
  return Value::table(
      {{"id", state.id},
       {"client", client_named(state.client).name},
       {"state", name_of(activity.state)},
       {"since", activity.since > 0 ? activity.since : overview.updated},
       {"reason", activity.reason.empty() ? Value() : Value(activity.reason)},
       {"need", activity.text.empty() ? Value() : Value(activity.text)},
       {"ended", overview.ended},
       {"title", overview.title.empty() ? Value() : Value(overview.title)},
       {"branch", overview.branch.empty() ? Value() : Value(overview.branch)},
       {"project", state.project},
       {"transcript", state.transcript},
       {"watched_by", state.hooked ? "hooks" : "daemon"},
       {"verdict", name_of(has_lapsed ? Health::broken : current_health(client_named(state.client), state))},
       {"alarm", alarm.empty() ? Value() : Value(alarm)},
       {"model", overview.model},
       {"tokens", unless_zero(overview.tokens)},
       {"window", window.size},
       {"window_guessed", window.guessed},
       {"window_source", name_of(window.source)},
       {"window_reason", explain_source(window)},
       {"percent", known ? Value(percent) : Value()},
       {"level", known ? Value(level) : Value()},
       {"largest", overview.largest.describe()},
       {"updated", overview.updated},
       {"muted", to_value(load_mute(state.id).until)},
       {"undelivered", to_value(state.notices.late_problems)},
       {"findings", overview.findings}});
}

Value sessions_by_urgency(std::optional<int64_t> since) {
  const int64_t now = os::now();
  std::vector<Value> all;
  for (const std::string& id : stored_sessions(std::min(since.value_or(now), now - longest_wait))) {
    const auto state = peek_session(id);
    if (!state) continue;
    const Overview& overview = state->overview;
    const bool is_open =
        !overview.ended && (now - overview.updated <= listed_for || os::is_running(overview.process));
    if (!is_open && overview.updated < since.value_or(INT64_MAX)) continue;
    all.push_back(describe(*state));
    if (since) add_recap(id, all.back());
  }
  std::ranges::stable_sort(all, {}, rank_of);
  Value sessions = Value::list();
  for (Value& session : all) sessions.push(std::move(session));
  return sessions;
}

}  // namespace canary::cli

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/daemon.hpp"
#include "cli/sessions.hpp"
#include "clients/registry.hpp"
#include "session/health.hpp"
#include "session/lapses.hpp"
#include "session/mutes.hpp"
#include "session/window.hpp"
#include "util/fields.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// A client that is killed says no goodbye, so a session also ends by being still this long.
constexpr int64_t live_for = int64_t{6} * 60 * 60 * 1000;

Value describe(const SessionState& state) {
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
       {"findings", overview.findings}});
}

void print_largest(const Value& results) {
  const char* label = "largest";
  for (const auto& [_, result] : results) {
    print(text::format("  {:7}  about {} tokens: {} {}", std::exchange(label, ""),
                       text::grouped(result["tokens"].integer()), result["tool"].text(),
                       text::clip(text::replace(result["target"].text(), "\n", " "), 60)));
  }
}

void print_session(const Value& session) {
  const std::string& id = session["id"].text();
  const auto ago = [](const Value& time) { return text::duration(os::now() - time.integer()) + " ago"; };
  print(text::format("{}  ({}{}, {})", session["project"].text(), text::short_id(id),
                     id == current_session() ? ", this session" : "", ago(session["updated"])));
  const Value& verdict = session["verdict"];
  if (session["alarm"].is_text()) {
    print(text::format("  canary   {}: {} since your last prompt", verdict.is("broken") ? "broken" : "alarm",
                       session["alarm"].text()));
  } else {
    print(text::format("  canary   {}", verdict.is("ok")     ? "ok: no alarm since your last prompt"
                                        : verdict.is("idle") ? "idle: no reply is being checked"
                                                             : "broken"));
  }
  const char* context = session["tokens"].null() ? "unknown until the next reply"
                                                 : "$percent% ($tokens / $window tokens), $level";
  print(text::format(
      "  context  {}{}", text::expand(context, session),
      session["window_guessed"].flag() && !session["tokens"].null() ? "; the window is a guess" : ""));
  print(text::printable(text::expand("  window   $window tokens, $window_reason", session)));
  print_largest(session["largest"]);
  if (session["muted"].size() > 0) print("  muted    " + load_mute(id).describe());
  const Value& findings = session["findings"];
  for (size_t i = 0; i < findings.size(); ++i) {
    const Value& finding = findings.at(i);
    const std::string when = finding["time"].null() ? "" : ", " + ago(finding["time"]);
    std::string shown = finding["message"].text();
    if (finding["details"].is_text()) {
      // A run of alarms is shown in full only once, unless they have different causes or outside content.
      const Value& next = findings.at(i + 1);
      const bool is_outdated = next["code"] == finding["code"] &&
                               next["fields"]["cause"] == finding["fields"]["cause"] &&
                               next["fields"]["sources"] == finding["fields"]["sources"];
      shown += "\n  " + text::replace(finding["details"].text(), "\n", "\n  ");
      if (is_outdated) shown.resize(shown.find('\n'));
    }
    print(text::format("  {}{}\n    {}", finding["code"].text(), when, text::replace(shown, "\n", "\n    ")));
  }
  print("");
}

}  // namespace

int status(bool json, const std::string& session_id) {
  Value sessions = Value::list();
  for (const auto& id : session_id.empty() ? stored_sessions() : std::vector{choose_session(session_id)}) {
    const auto state = peek_session(id);
    if (!state) continue;
    const bool is_live = !state->overview.ended && os::now() - state->overview.updated <= live_for;
    if (!is_live && session_id.empty()) continue;
    sessions.push(describe(*state));
  }
  const auto pid = daemon_pid();
  if (json) {
    const Value daemon = Value::table({{"running", pid.has_value()}, {"pid", pid}});
    print_raw(to_json(Value::table({{"sessions", sessions}, {"daemon", daemon}})) + "\n");
    return 0;
  }
  if (sessions.size() == 0) print("No live sessions.");
  for (const auto& [_, session] : sessions) print_session(session);
  print(pid ? text::format("Daemon: running (pid {})", *pid) : "Daemon: not running");
  return 0;
}

}  // namespace canary::cli

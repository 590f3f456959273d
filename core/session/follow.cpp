#include "session/follow.hpp"

#include "claude/settings.hpp"
#include "config/paths.hpp"
#include "engine/delivery.hpp"
#include "session/aftermath.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr os::Milliseconds lock_patience = 3000;

struct Opening {
  std::string cwd;
  int64_t time;
  bool headless;
};

// The first line that says where the session runs; else the first of all.
std::optional<Opening> opening_line(const os::File& file) {
  claude::Reader reader(file, 0);
  std::optional<Opening> opening;
  while (const claude::Line* line = reader.next()) {
    if (!opening || !line->cwd.empty()) opening = {std::string(line->cwd), line->time, line->headless};
    if (!line->cwd.empty() || reader.offset() >= 4 * os::megabyte) break;
  }
  return opening;
}

struct Visit {
  Visit(const std::string& project, const Casualties& casualties)
      : config(Config::for_project(project)), wiring(config, Wiring::Scope::pipelines, casualties) {}

  Config config;
  Wiring wiring;
  std::optional<Session> session;
  std::vector<Delivery> slow;
};

// What a hook would have learnt at the start.
void meet(Session& session, const Opening& opening) {
  if (opening.headless) return;
  for (auto& event : claude::instruction_files(paths::home(), session.state.project, opening.time)) {
    session.instruct(std::move(event));
  }
}

void read_news(Session& session, const Change& change, const os::File& file) {
  SessionState& state = session.state;
  uint64_t history_end = state.hooked ? 0 : change.size_at_start.value_or(0);
  if (!state.hooked && !state.following) {
    // A new file may be a fork, which opens with a copy of its parent's history.
    if (!change.size_at_start) history_end = claude::find_last_prompt(file);
    state.following = true;
  }
  session.on_event = [&state](const Value& event) {
    if (state.hooked || !event["kind"].is("prompt")) return;
    if (event["time"].integer() > state.summary.updated) state.summary.ended = false;
    state.outbox.clear();  // no hook came for it
  };
  session.catch_up(history_end);
  if (change.quiet && state.conversation.turn.looks_final()) session.feed(state.conversation.turn.finish());
}

std::string describe(const Session& session, const std::vector<std::string>& problems) {
  std::string out;
  const auto add = [&](const std::string& line) {
    out += text::join(os::local_time(os::now(), "%H:%M:%S "), os::name_of(session.state.project), " (",
                      session.state.id.substr(0, 8), ") ", line, "\n");
  };
  for (const auto& [_, finding] : session.findings) {
    if (!finding["severity"].is("debug")) add(finding["code"].text() + ": " + finding["message"].text());
  }
  for (const auto& problem : problems) add(problem);
  return out;
}

}  // namespace

os::Work follow_transcript(const Change& change, const Casualties& casualties) {
  const auto file = os::File::open(change.transcript);
  if (!file) return {};
  const Store store(os::stem_of(change.transcript), lock_patience);
  store.require_lock();
  SessionState stored = store.load("");
  const bool first_sight = stored.transcript.empty() || (!stored.hooked && stored.project.empty());
  const auto opening = first_sight ? opening_line(*file) : std::nullopt;
  if (first_sight && !opening) return {};
  if (opening && !opening->cwd.empty()) stored.project = os::real_path(opening->cwd);
  if (first_sight) stored.transcript = change.transcript;
  // Two files of one name would keep starting each other over.
  if (os::real_path(stored.transcript) != os::real_path(change.transcript) &&
      os::file_info(stored.transcript)) {
    return {};
  }
  stored.transcript = change.transcript;
  if (opening) stored.window_settings = claude::WindowSettings::read(paths::home(), stored.project);

  const auto visit = std::make_shared<Visit>(stored.project, casualties);
  // A record is read only once, so it is left to a hook, or until canary's own detectors are back.
  for (const auto& listed_at : visit->wiring.missing_detectors()) {
    if (stored.hooked) return {};
    if (visit->config.is_built_in(listed_at))
      throw std::runtime_error("one of canary's own detectors is missing; reinstall canary");
  }
  const Mode mode{.can_instruct = stored.hooked && stored.can_instruct, .makes_moments = !stored.hooked};
  Session& session = visit->session.emplace(std::move(stored), visit->config, visit->wiring, mode);
  if (opening) meet(session, *opening);
  read_news(session, change, *file);

  visit->slow = deliver_now(session.engine.take_deliveries(), session.runner, session.state.outbox);
  const auto problems = tell_problems(session.state, session.runner, visit->config);
  session.summarise();
  store.save(session.state);
  log_run(session, problems);
  return {describe(session, problems), [visit, &session] { run_slow_sinks(session, visit->slow); }};
}

}  // namespace canary

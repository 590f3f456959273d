#include "drivers/follow.hpp"

#include "drivers/asking.hpp"
#include "drivers/workspace.hpp"
#include "session/finish.hpp"
#include "session/peek.hpp"
#include "util/fields.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

constexpr os::Milliseconds lock_patience = 3000;
constexpr os::Milliseconds visit_limit = 15'000;
// Hooks wait for the session's lock, so it is given up often.
constexpr Step visit_step{.bytes = UINT64_MAX, .time = 80};
constexpr os::Milliseconds pause_between_steps = 10;

// Two files of one name would keep starting each other's session over.
bool belongs_to_another_file(const SessionState& state, const std::string& transcript) {
  return os::real_path(state.transcript) != os::real_path(transcript) && os::file_info(state.transcript);
}

// A record is read only once. If a detector is missing, the record is left to a hook, or until canary's own
// detectors are back.
bool should_leave_unread(const Wiring& wiring, const SessionState& state) {
  for (const Place& place : wiring.missing_detectors()) {
    if (state.hooked) return true;
    if (place.built_in)
      throw std::runtime_error("one of canary's own detectors is missing; reinstall canary");
  }
  return false;
}

std::string describe(const Session& session, const std::vector<std::string>& problems) {
  std::string lines;
  const auto add = [&](const std::string& line) {
    lines += text::format("{} {} ({}) {}\n", os::local_time(os::now(), "%H:%M:%S"),
                          os::name_of(session.state().project), text::short_id(session.state().id), line);
  };
  for (const Alarm& alarm : session.alarms()) {
    if (alarm.finding.severity != Severity::debug) add(alarm.finding.code + ": " + alarm.finding.message);
  }
  for (const auto& problem : problems) add(problem);
  return lines;
}

void finish(Store& store, Session& session, const worker::Parent& parent) {
  session.deliver(session.notices().outbox);
  const auto told = session.notices().tell(session.problems());
  save(store, session);
  store.unlock();
  log_run(session, told);
  parent.answer(Value::table({{"lines", describe(session, told)}, {"behind", session.is_behind()}}));
  run_slow_sinks(session);
  ask_for(session);
}

Input input_of(const SessionState& state) {
  return {state.id, static_cast<int64_t>(state.cursor.offset)};
}

void follow_for_hook(const Change& change, const worker::Parent& parent) {
  Store store(change.session, lock_patience);
  store.require_lock();
  SessionState state = store.load(change.agent);
  const Workspace workspace(state.project, Wiring::Scope::pipelines, parent.crashes, input_of(state));
  const Mode mode{.can_instruct = state.can_instruct, .unattended = !state.has_person};
  Session session = workspace.open(std::move(state), mode);
  session.catch_up(visit_step);
  const bool is_same_turn = session.state().turn_id.empty() || session.state().turn_id == change.turn_id;
  if (change.stop && !session.is_behind() && is_same_turn) session.note_stop(*change.stop, change.turn_id);
  finish(store, session, parent);
}

void follow(const Value& request, const worker::Parent& parent) {
  const auto change = from_value<Change>(request);
  if (!change.session.empty()) return follow_for_hook(change, parent);
  const auto file = os::File::open(change.transcript);
  const auto transcript = identify_transcript(change.transcript);
  if (!file || !transcript || transcript->session_id.empty()) return parent.answer({});
  const Client& client = transcript->client;
  Store store(transcript->session_id, lock_patience);
  store.require_lock();
  SessionState state = store.load("");

  // At first sight, the daemon learns from the transcript what a hook would have been told.
  const bool first_sight = state.transcript.empty() || (!state.hooked && state.project.empty());
  const auto opening = first_sight ? opening_line(client, *file) : std::nullopt;
  if (first_sight ? !opening : belongs_to_another_file(state, change.transcript)) return parent.answer({});
  state.client = client.name;
  state.transcript = change.transcript;
  if (opening && !opening->cwd.empty()) state.project = os::real_path(opening->cwd);
  if (opening && !state.hooked) state.has_person = !opening->headless;
  if (opening) state.window_settings = client.window_settings(state.project);

  uint64_t history_end = state.hooked ? 0 : change.size_at_start.value_or(0);
  if (!state.hooked && !state.following) {
    // A new file may be a fork, which opens with a copy of its parent's history.
    if (!change.size_at_start) history_end = find_last_prompt(client, *file);
    state.following = true;
  }

  const Workspace workspace(state.project, Wiring::Scope::pipelines, parent.crashes, input_of(state));
  if (should_leave_unread(workspace.wiring(), state)) return parent.answer({});
  const Mode mode{.can_instruct = state.hooked && state.can_instruct,
                  .makes_moments = !state.hooked,
                  .unattended = !state.has_person};
  Session session = workspace.open(std::move(state), mode);
  // With no hooks, only the daemon can notice a command such as /autocompact.
  if (const SessionState& known = session.state(); !known.hooked) {
    if (auto settings = client.changed_window_settings(known.project, known.window_settings, Asker::outside))
      session.note_window_settings(std::move(*settings));
  }
  if (opening && !opening->headless) session.note_instruction_files(opening->time.value_or(0));
  session.catch_up(visit_step, history_end);
  if (change.quiet && !session.is_behind()) session.end_turn_if_final();
  finish(store, session, parent);
}

}  // namespace

const worker::Job follow_job{.name = "follow", .run = follow, .goes_on = true};

// Each visit has a new worker, and so the latest config and plugins.
std::string follow_transcript(const Change& change) {
  for (std::string lines;; os::sleep(pause_between_steps)) {
    const Value visit = worker::run(follow_job, to_value(change), {.deadline = os::Deadline(visit_limit)});
    lines += visit["lines"].text();
    if (!visit["behind"].flag()) return lines;
  }
}

}  // namespace canary

// Start reading at run_hook(), near the end. It has three steps: evaluate() runs the detectors, compose()
// chooses what to say, and commit() saves the state. Until commit(), the session is unchanged, so it can be
// evaluated again.
#include "drivers/hook.hpp"

#include "clients/installer.hpp"
#include "config/catalogue.hpp"
#include "config/checkout.hpp"
#include "config/log.hpp"
#include "drivers/asking.hpp"
#include "drivers/follow.hpp"
#include "drivers/payload.hpp"
#include "drivers/slash_command.hpp"
#include "drivers/tampering.hpp"
#include "drivers/workspace.hpp"
#include "model/abi.hpp"
#include "os/process.hpp"
#include "session/finish.hpp"
#include "session/idle.hpp"
#include "session/lapses.hpp"
#include "session/mutes.hpp"
#include "session/prune.hpp"
#include "util/fields.hpp"
#include "util/json.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

constexpr os::Milliseconds hook_lock_patience = 1000;
constexpr os::Milliseconds reply_patience = 300;
constexpr os::Milliseconds plugin_time = 500;
// A tool call is checked at once, however much of the transcript is unread, and whoever holds the lock.
constexpr Step step_before_call{.bytes = os::megabyte, .time = 50, .all_or_nothing = true};
constexpr os::Milliseconds lock_patience_before_call = 100;
constexpr Step usual_step{.bytes = 24 * os::megabyte, .time = 300};

// This stays the same however often the hook is evaluated.
struct Hook {
  const Client& client;
  const HookRequest& request;
  const Workspace& workspace;
  os::Deadline for_lock{hook_lock_patience};
  Step step = usual_step;
};

// One run of the detectors, under the session's lock.
struct Evaluation {
  Store store;
  Session session;
  std::string why_unsaved;  // It is "" unless the state cannot be saved.
  uint64_t transcript_size;
  StopOutcome stop = {};
  Objection objection = {};
  bool wants_more = false;                 // The verdict may change once the transcript has caught up.
  std::vector<Finding> own_findings = {};  // The host has found these itself.
  std::vector<Lapse> lapses = {};
  std::vector<std::string> told = {};  // These problems are new to the user.
};

// It brings the stored state up to date with what the request says about the session.
SessionState update(SessionState state, const Hook& hook, bool first_sight, bool has_transcript) {
  const HookRequest& request = hook.request;
  const auto* start = request.as<SessionStart>();
  state.client = hook.client.name;
  state.transcript = request.transcript;
  state.process = request.process;
  state.overview.ended = request.as<SessionEnd>() != nullptr;
  state.hooked = !state.overview.ended;
  state.has_person = !request.headless || (request.headless_is_guess && state.has_person);
  state.can_instruct = state.has_person || hook.workspace.config()["headless"].flag();
  // cwd follows the model's `cd`, so it serves only when nothing better is known.
  if (first_sight || start != nullptr) {
    state.project = paths::project(state.project.empty() ? request.cwd : state.project);
    state.repository = repository_of(state.project);
    state.overview.process =
        hook.client.process_names.empty() ? 0 : os::ancestor_named(hook.client.process_names);
  }
  if (request.process != 0) state.overview.process = request.process;
  // No file means no history, except in a fork, which gets its parent's history later.
  if (!has_transcript && (first_sight || (start != nullptr && !request.compacted)))
    state.following = start == nullptr || start->source != "fork";
  // History may be older than the settings, so it must not count against them.
  if (first_sight || !state.following) state.window_settings = {};
  return state;
}

Objection objection_in(const std::vector<Finding>& findings, const Abilities& can, const Secrets& secrets) {
  for (const Action action : can.actions) {
    std::string reasons;
    for (const Finding& finding : findings) {
      if (finding.action == action)
        reasons.append(reasons.empty() ? "" : "\n").append("canary: " + finding.message);
    }
    if (!reasons.empty())
      return {action, text::clip(text::printable(secrets.redact(reasons)), can.text_limit)};
  }
  return {};
}

// The client changes its window only between turns.
void follow_window_settings(const Hook& hook, Session& session) {
  const SessionState& state = session.state();
  const bool between_turns =
      hook.request.as<SessionStart>() != nullptr || hook.request.as<BeforePrompt>() != nullptr;
  if (!between_turns && !state.window_settings.null()) return;
  if (auto settings =
          hook.client.changed_window_settings(state.project, state.window_settings, Asker::session))
    session.note_window_settings(std::move(*settings));
}

Finding finding_of(const std::vector<Lapse>& lapses, const Facts& facts) {
  const Lapse& last = lapses.back();
  const Value fields =
      Value::table({{"hook", last.hook},
                    {"count", lapses.size()},
                    {"why", last.why.empty() ? phrase(facts.language, "hook_stopped") : last.why}});
  const std::string message = phrase(facts.language, "hook_failed", fields);
  return {.detector = std::string(host_detector),
          .code = "hook_failed",
          .message = message,
          .fields = fields,
          .brief = message};
}

std::vector<Finding> take_moments(const Hook& hook, Evaluation& run) {
  std::vector<Finding> findings;
  const auto take = [&](const Event& moment) {
    std::ranges::move(run.session.take(moment), std::back_inserter(findings));
    run.wants_more = run.wants_more || (run.session.is_behind() && run.session.was_asked_to_wait());
    const auto* before = moment.as<BeforeTool>();
    if (before == nullptr || !run.own_findings.empty()) return;
    if (auto tampering = find_tampering(before->call, hook.client, run.session.facts()))
      run.own_findings.push_back(std::move(*tampering));
  };
  const HookRequest& request = hook.request;
  if (request.can.tell_model) run.session.take_due_start();
  // A start that cannot speak to the model loses nothing by waiting, and the next hook may see a person.
  const auto* start = request.as<SessionStart>();
  if (start != nullptr && request.headless && !request.can.tell_model) {
    run.session.put_off(*start);
  } else if (request.moment) {
    take(*request.moment);
  }
  std::ranges::for_each(request.further_moments, take);
  return findings;
}

Evaluation evaluate(const Hook& hook, std::string why_unsaved = "") {
  const HookRequest& request = hook.request;
  Store store(request.session_id, std::max(hook.for_lock.left(), 20));
  SessionState state = store.load(request.agent);
  const bool first_sight = !state.hooked && !state.overview.ended;
  const bool starting = request.as<SessionStart>() != nullptr && !request.compacted;
  const bool ends_again = request.as<SessionEnd>() != nullptr && state.overview.ended;
  const auto file = os::file_info(request.transcript);
  state = update(std::move(state), hook, first_sight, file.has_value());

  const Mode mode{
      .can_instruct = state.can_instruct, .plugin_time = plugin_time, .unattended = !state.has_person};
  if (why_unsaved.empty()) why_unsaved = store.why_unlocked();
  Evaluation run{std::move(store), hook.workspace.open(std::move(state), mode), std::move(why_unsaved),
                 file ? file->size : 0};
  Session& session = run.session;
  // What lies before a resumed session is history. Without a place to remember that, so is all the rest.
  session.catch_up(hook.step, starting || !run.why_unsaved.empty() ? Session::all_history : 0);
  session.note_model(request.model, request.context_size);
  follow_window_settings(hook, session);
  if ((first_sight || starting) && request.has_instruction_files)
    session.note_instruction_files(session.state().conversation.started);
  if (request.compacted) session.note_compaction();
  if (request.as<BeforePrompt>() != nullptr) session.note_new_prompt(request.turn_id);
  // With state that cannot be saved, every hook reads the same lines and finds the same things in them.
  if (!run.why_unsaved.empty()) session.forget_findings();

  if (!file) session.stand_in_for_transcript(request);
  if (request.stop && !session.is_behind()) run.stop = session.note_stop(*request.stop, request.turn_id);
  const std::vector<Finding> findings =
      request.moment && !ends_again ? take_moments(hook, run) : run.stop.findings;
  run.objection = objection_in(findings, request.can, session.runner().secrets());
  if (request.can.tell_user) run.lapses = find_lapses(request.session_id);
  if (!run.lapses.empty()) run.own_findings.push_back(finding_of(run.lapses, session.facts()));
  for (const Finding& finding : run.own_findings) session.raise(finding);
  const bool doubts_call =
      request.as<BeforeTool>() != nullptr && !findings.empty() && !session.is_behind() && file;
  run.wants_more = run.wants_more || run.stop.wants_whole_reply ||
                   (doubts_call && session.state().progress.awaits_result());
  return run;
}

// It gives false if the file has not changed by the deadline.
bool wait_for_growth(const std::string& path, uint64_t size, const os::Deadline& deadline) {
  for (; !deadline.passed(); os::sleep(5)) {
    const auto file = os::file_info(path);
    if (file && file->size != size) return true;
  }
  return false;
}

// In a terminal, Stop fires before the reply is on disk, and has only its last block. That is enough for a
// clean turn. Before an alarm, we drop the run, wait a little for the whole reply, and judge that. The same
// goes for an alarm about a call, while the result of the call before it is not on disk.
Evaluation evaluate_patiently(Hook hook) {
  const os::Deadline deadline(reply_patience);
  const os::Deadline for_lock = hook.for_lock;
  bool is_hurried = hook.request.as<BeforeTool>() != nullptr;
  for (bool may_wait = true;; is_hurried = false) {
    hook.for_lock = is_hurried ? os::Deadline(lock_patience_before_call) : for_lock;
    hook.step = is_hurried ? step_before_call : usual_step;
    Evaluation run = evaluate(hook);
    // A call that passes can afford to wait for the lock, so that what was found on the way is remembered.
    if (is_hurried && run.store.is_busy() && run.objection.action == Action::none) continue;
    if (!may_wait || !run.wants_more) return run;
    run.store.unlock();
    may_wait =
        !run.session.is_behind() && wait_for_growth(hook.request.transcript, run.transcript_size, deadline);
  }
}

// With no memory of what was said, only a Stop's verdict is always news, and only what is critical is worth
// saying at every prompt.
void keep_what_bears_repeating(const HookRequest& request, Evaluation& run, Answer& answer) {
  const auto& alarms = run.session.alarms();
  const bool critical = std::ranges::any_of(
      alarms, [](const Alarm& alarm) { return alarm.finding.severity == Severity::critical; });
  // An alarm that has a topic is about this very call.
  const bool is_news =
      !run.own_findings.empty() ||
      (request.as<BeforeTool>() != nullptr &&
       std::ranges::any_of(alarms, [](const Alarm& alarm) { return !alarm.finding.topic.empty(); }));
  const bool speaks = is_news || (request.as<SessionStart>() != nullptr && request.can.tell_user) ||
                      (request.as<BeforePrompt>() != nullptr && critical) ||
                      (request.stop && !alarms.empty() && !answer.user.empty());
  if (!request.stop && !is_news) run.session.drop_slow_deliveries();
  if (!request.stop || !speaks) answer.terminal.clear();
  const auto told =
      is_news && run.store.is_busy()
          ? answer.user
          : text::format("{}\ncanary: {}. Until that is mended, canary remembers nothing between hooks",
                         answer.user, run.why_unsaved);
  answer.user = speaks ? text::clip(text::trim(text::printable(told)), request.can.text_limit) : "";
}

std::vector<Problem> problems_to_tell(const HookRequest& request, const Session& session) {
  std::vector<Problem> problems = session.problems();
  if (problems.empty() || request.as<SessionStart>() == nullptr) return problems;
  if (const auto stop = why_pruning_stops(Config::load())) problems.push_back(*stop);
  return problems;
}

// The sinks fill the outbox. What this hook can say is taken out, and the rest waits for a later hook.
Answer compose(const HookRequest& request, Evaluation& run) {
  const Abilities& can = request.can;
  Session& session = run.session;
  Outbox& outbox = session.notices().outbox;
  Answer answer;
  answer.objection = run.objection;
  answer.has_person = session.state().has_person;

  if (can.watch_file && session.facts().can_ask && run.why_unsaved.empty()) {
    answer.watched_file = idle_file(request.session_id);
    os::create_file(answer.watched_file, "");
  }
  if (can.guide_summary) {
    // What was already waiting for the model is not meant for the summary.
    Outbox now;
    session.deliver(now);
    answer.model = now.take(Audience::model, can.text_limit);
    outbox.put(Audience::user, now.take(Audience::user, can.text_limit));
  } else {
    session.deliver(outbox);
  }
  if (can.tell_model && (run.objection.action == Action::none || can.tell_model_when_refusing) &&
      outbox.has(Audience::model)) {
    answer.model = outbox.take(Audience::model, can.text_limit);
    // A canary is armed by what the model was really given, and not by what a detector meant to give it.
    session.note_instructions({answer.model, "hook"});
    session.deliver(outbox);
  }
  for (const Finding& finding : run.own_findings)
    outbox.put(Audience::user, "canary: " + session.runner().secrets().redact(finding.message), -1);
  if (can.tell_user) {
    if (run.why_unsaved.empty() || request.as<SessionStart>() != nullptr)
      run.told = session.notices().tell(problems_to_tell(request, session));
    answer.user = outbox.take(Audience::user, can.text_limit);
  }
  if (can.tell_terminal) answer.terminal = outbox.take(Audience::terminal, can.text_limit);
  if (!run.why_unsaved.empty()) keep_what_bears_repeating(request, run, answer);
  return answer;
}

// It saves the state. If that fails, it gives the reason.
std::optional<std::string> commit(Evaluation& run) try {
  std::ranges::move(save(run.store, run.session), std::back_inserter(run.told));
  return std::nullopt;
} catch (const std::runtime_error& error) {
  return error.what();
}

// canary-guard's users know this log. It is written only while the file canary-debug exists.
void write_debug_log(const HookRequest& request, const Evaluation& run) {
  if (!os::file_info(paths::home() + "/canary-debug")) return;
  const Health health = run.stop.judged_prose ? run.session.health() : Health::idle;
  const char* verdict = health == Health::idle ? " skipped" : health == Health::ok ? " OK" : " DEAD";
  std::string line = request.event_name + (request.stop ? verdict : "") + " session=" + request.session_id;
  for (const Alarm& alarm : run.session.alarms()) line += " " + alarm.finding.code;
  write_log(paths::home() + "/canary-debug.log", {line});
}

// One reader at a time is enough, and more would keep the session's lock from its hooks.
void read_backlog(const HookRequest& request) {
  const auto turn =
      os::Lock::take(text::format("{}/{}.reading", paths::sessions(), request.session_id), 60'000);
  if (!turn) return;
  follow_transcript({.transcript = request.transcript,
                     .size_at_start = {},
                     .session = request.session_id,
                     .agent = request.agent,
                     .stop = request.stop,
                     .turn_id = request.turn_id});
}

// The client waits only until the answer is sent.
void finish(const Hook& hook, Evaluation& run, const Answer& answer, const worker::Parent& parent) {
  for (const Lapse& lapse : run.lapses) {
    if (lapse.why.empty())
      run.told.push_back(text::format("hook gave no answer: {} stalled or was ended", lapse.hook));
    os::try_remove_all(lapse.path);
  }
  run.store.unlock();
  log_run(run.session, run.told);
  write_debug_log(hook.request, run);
  parent.answer(hook.client.write_answer(hook.request, answer));
  if (hook.request.as<SessionStart>() != nullptr) prune();
  run_slow_sinks(run.session);
  if (run.session.is_behind() && (run.why_unsaved.empty() || run.store.is_busy())) read_backlog(hook.request);
  if (run.why_unsaved.empty()) ask_for(run.session);
}

// Times and ids are left out, so that the same input has the same fingerprint when it comes again.
Input input_of(const HookRequest& request) {
  const Value moment = request.moment ? to_abi(*request.moment) : Value();
  const std::string said =
      request.stop ? request.stop->last_block.value_or("") : moment["text"].text() + moment["target"].text();
  return {request.session_id, text::fingerprint(request.event_name + said),
          request.as<BeforeTool>() != nullptr};
}

// The client runs a hook twice if it is both in its settings and in a plugin.
bool settings_run_canary(const Client& client, const HookRequest& request) {
  auto hooks = client.installer().in_force(paths::project(request.cwd)).hooks;
  return std::ranges::any_of(hooks[request.event_name], is_canary_hook);
}

// It reads what is new in the transcript. Whatever there is to say waits for the next hook.
Evaluation catch_up_quietly(const Client& client, HookRequest request, const Workspace& workspace) {
  request.moment.reset();
  request.can = {};
  Evaluation run = evaluate({client, request, workspace});
  compose(request, run);
  if (!run.why_unsaved.empty() || commit(run)) run.session.drop_slow_deliveries();
  run.store.unlock();
  return run;
}

// A blocked prompt is the one answer that shows a text and keeps the model from running.
std::string answer_command(const Client& client, const HookRequest& request, std::string_view words) {
  Answer answer;
  answer.objection = {Action::block,
                      text::clip(text::printable(carry_out_command(words, request.session_id, request.cwd)),
                                 request.can.text_limit)};
  return client.write_answer(request, answer);
}

void run_hook(const Value& order, const worker::Parent& parent) {
  const auto input = from_value<HookInput>(order);
  const Client& client = client_named(input.client);
  // Another client may have been started from the default one's shell, in another project.
  if (&client != &default_client()) paths::forget_project();
  const auto request = read_payload(client, input.payload);
  if (!request || (input.from_plugin && settings_run_canary(client, *request))) return parent.answer("");
  if (const auto& file = request->changed_file) {
    const bool is_ours = os::name_of(*file) == os::name_of(idle_file(request->session_id));
    return parent.answer(is_ours ? client.write_answer(*request, answer_while_idle(request->session_id))
                                 : "");
  }
  const std::string pin_notice =
      request->pin ? carry_out_pin(*request->pin, request->session_id, request->cwd) : "";
  const Workspace workspace(paths::project(request->cwd), Wiring::Scope::hook, parent.crashes,
                            input_of(*request));
  if (request->command) {
    Evaluation run = catch_up_quietly(client, *request, workspace);
    log_run(run.session, run.told);
    parent.answer(answer_command(client, *request, *request->command));
    return run_slow_sinks(run.session);
  }
  const Hook hook{client, *request, workspace};

  Evaluation run = evaluate_patiently(hook);
  // Nobody would print the answer. If it stays unsaved, its news comes with the next hook.
  if (parent.is_gone()) return;
  run.session.notices().outbox.put(Audience::user, pin_notice);
  const Answer answer = compose(*request, run);
  const auto failure = run.why_unsaved.empty() ? commit(run) : std::nullopt;
  if (!failure) return finish(hook, run, answer, parent);

  // That answer counted on being remembered, so we start again in the knowledge that it will not be.
  run.store.unlock();
  Evaluation again = evaluate(hook, *failure);
  finish(hook, again, compose(*request, again), parent);
}

}  // namespace

const worker::Job hook_job{.name = "hook", .run = run_hook, .goes_on = true};

// A second program start would add much to the cost of every hook, so this one worker is forked.
std::string answer_hook(const HookInput& input, const os::Deadline& deadline) {
  return worker::run(hook_job, to_value(input), {.deadline = deadline, .may_fork = true}).text();
}

}  // namespace canary

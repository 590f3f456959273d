#include "session/finish.hpp"

#include "config/log.hpp"
#include "config/paths.hpp"
#include "util/fields.hpp"

namespace canary {
namespace {

void log(const Session& session, std::vector<std::string> lines) {
  const SessionState& state = session.state();
  const std::string who = state.agent.empty() ? state.id : state.id + "/" + state.agent;
  for (auto& line : lines) line = session.runner().secrets().redact(text::format("{} {}", who, line));
  write_log(paths::log(), lines);
}

}  // namespace

std::vector<std::string> save(const Store& store, Session& session) {
  std::vector<std::string> told;
  if (!session.state().agent.empty()) {
    SessionState parent = store.load("");
    parent.notices.outbox.put(Audience::user, session.notices().outbox.take(Audience::user));
    told = parent.notices.tell(session.problems());
    for (const Alarm& alarm : session.alarms()) {
      parent.overview.add(alarm);
      parent.recap.add(alarm);
    }
    for (const std::string& file : session.state().progress.newly_changed())
      parent.recap.add_subagents_file(file);
    if (const Value& test = session.state().recap.last_test;
        test["time"].integer() > parent.recap.last_test["time"].integer())
      parent.recap.last_test = test;
    parent.overview.activity.hear_of_subagent(session.state().overview.activity, session.state().agent);
    parent.conversation.outside.hear_of_subagent(session.state().conversation.outside);
    const auto is_work = [&](const std::string& file) {
      return pathname::is_within(file, parent.project) && !file.ends_with(".log");
    };
    if (std::ranges::any_of(session.state().progress.newly_changed(), is_work)) ++parent.subagent_edits;
    store.save(parent);
  }
  store.save(session.snapshot());
  return told;
}

void log_run(const Session& session, const std::vector<std::string>& told) {
  session.runner().add_strikes();
  std::vector<std::string> lines = session.log_lines();
  lines.insert(lines.end(), told.begin(), told.end());
  // The message is left out, because a detector may quote the conversation in it.
  for (const Alarm& alarm : session.alarms()) {
    const Finding& finding = alarm.finding;
    lines.push_back(text::format("{} {} {}", name_of(finding.severity), finding.detector, finding.code));
  }
  log(session, lines);
}

void run_slow_sinks(Session& session) {
  const std::vector<Problem> problems = session.deliver_slowly();
  if (problems.empty()) return;
  const Store store(session.state().id, 5000);
  SessionState state = store.load("");
  for (const Problem& problem : problems) {
    log(session, {problem.text()});
    state.plugins[problem.key].failed = os::now();
    if (!state.notices.told.has(problem.key)) state.notices.late_problems[problem.key] = problem.text();
    // Nobody would miss what a server has not got, so that cannot wait for an alarm.
    if (!session.runner()
             .wiring()
             .config()["sinks"][problem.key.substr(problem.key.find('.') + 1)]["url"]
             .null() &&
        !state.overview.ended)
      state.notices.tell({problem});
  }
  store.save(state);
}

}  // namespace canary

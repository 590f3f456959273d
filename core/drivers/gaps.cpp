#include "drivers/gaps.hpp"

#include <set>

#include "clients/installer.hpp"
#include "config/read_text.hpp"
#include "drivers/notify.hpp"
#include "drivers/workspace.hpp"
#include "session/prune.hpp"
#include "util/fields.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

void add_doubtful_sinks(const Session& session, std::vector<Gap>& gaps) {
  Runner runner = session.runner();
  for (const Instance* sink : runner.wiring().sinks_in_use()) {
    const std::string doubt = runner.prepare(*sink, session.shown_facts()) ? doubt_of(*sink, runner) : "";
    if (!doubt.empty()) gaps.push_back({doubt, sink->fallback == nullptr});
  }
}

bool has_sink_for(const Finding& finding, const Wiring& wiring) {
  return std::ranges::any_of(wiring.pipelines(), [&](const Pipeline& pipeline) {
    const auto detector = std::ranges::find(pipeline.detectors, finding.detector, &Instance::name);
    const auto takes_it = [&](const Instance* sink) { return sink->takes(finding); };
    return detector != pipeline.detectors.end() && (std::ranges::any_of(pipeline.sinks, takes_it) ||
                                                    std::ranges::any_of((*detector)->subscribers, takes_it));
  });
}

void add_unheard_instructions(const Workspace& workspace, std::vector<Gap>& gaps) {
  Session session = workspace.open_trial(true);
  for (const Finding& finding : session.take({SessionStart{"compact"}})) {
    if (finding.audience != Audience::model || has_sink_for(finding, workspace.wiring())) continue;
    gaps.push_back(
        {text::format("the model never hears what detectors.{} has to tell it; add "
                      "\"additional_context\" to the sinks of its pipeline",
                      finding.detector)});
  }
}

// The detectors get the instruction files and a mock compaction, and are then asked for lines of their own.
void add_detectors_lines(Session& session, std::vector<Gap>& gaps) {
  const auto add_setup_findings = [&](Event event, const std::string& when) {
    for (const Finding& finding : session.take(std::move(event))) {
      if (finding.is_setup()) gaps.push_back({when + std::string(text::first_line(finding.message))});
    }
  };
  for (Instructions& file : default_client().instruction_files(paths::project(), 0))
    add_setup_findings({std::move(file)}, "a session would tell you: ");
  const Installer& installer = default_client().installer();
  const Doctor question{
      {installer.instruction_places("").usual, installer.instruction_places(paths::project()).usual}};
  for (const Finding& finding : session.take({question})) {
    gaps.push_back({text::format("detectors.{} {}", finding.detector, finding.message),
                    finding.severity == Severity::critical});
  }
  add_setup_findings({SessionStart{"compact"}}, "after a compaction, you would be told: ");
}

// Some faults, such as a pattern that is too slow, show only on a real text. So the latest session here is
// asked.
void add_what_a_session_was_told(std::vector<Gap>& gaps) {
  for (const std::string& id : stored_sessions()) {
    const auto state = peek_session(id);
    if (!state || state->project != paths::project()) continue;
    for (const auto& [_, finding] : state->overview.findings) {
      if (!finding["class"].is("setup") || state->overview.ended) continue;
      gaps.push_back({text::format("session {} was told: {}", text::short_id(id),
                                   text::first_line(finding["message"].text()))});
    }
    return;
  }
}

void look_for_gaps(const Value& /*request*/, const worker::Parent& parent) {
  const Workspace workspace(load_config(), Wiring::Scope::every_table, parent.crashes);
  Session session = workspace.open_trial();
  std::vector<Gap> gaps;
  if (const auto stop = why_pruning_stops(Config::load())) gaps.push_back({stop->what});
  add_doubtful_sinks(session, gaps);
  add_unheard_instructions(workspace, gaps);
  add_detectors_lines(session, gaps);
  add_what_a_session_was_told(gaps);
  parent.answer(to_value(gaps));
}

}  // namespace

const worker::Job gaps_job{.name = "gaps", .run = look_for_gaps};

std::vector<Gap> find_gaps() {
  return from_value<std::vector<Gap>>(worker::run(gaps_job, {}, {.deadline = os::Deadline(30'000)}));
}

}  // namespace canary

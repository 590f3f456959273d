#include "session/scan.hpp"

#include "session/session.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

struct Counts {
  int64_t peak_tokens = 0;
  int64_t compactions = 0;
  int64_t prompts = 0;
  int64_t replies = 0;

  void add(const Value& event) {
    const Value& kind = event["kind"];
    if (kind.is("usage")) peak_tokens = std::max(peak_tokens, event["tokens"].integer());
    if (kind.is("compaction")) ++compactions;
    if (kind.is("prompt") && event["origin"].is("person") && !event["mid_turn"].flag()) ++prompts;
    if (kind.is("reply") && !event["empty"].flag() && !event["tool_call"].flag() &&
        !event["interrupted"].flag()) {
      ++replies;
    }
  }
};

}  // namespace

Scanned scan_transcript(const std::string& path, const Config& config, const Wiring& wiring,
                        const claude::WindowSettings& settings, const ScanObserver& observer) {
  const auto file = os::File::open(path);
  if (!file) throw std::runtime_error("cannot read " + path + ": there is no such file");
  if (const auto fault = claude::encoding_fault(*file, path); !fault.empty()) throw std::runtime_error(fault);

  Counts counts;
  std::map<std::string, Session, std::less<>> agents;
  const auto agent = [&](std::string_view name) -> Session& {
    if (const auto found = agents.find(name); found != agents.end()) return found->second;
    SessionState state;
    state.id = os::stem_of(path);
    state.agent = name;
    state.transcript = path;
    state.window_settings = settings;
    Session& session = agents
                           .try_emplace(std::string(name), std::move(state), config, wiring,
                                        Mode{.read_only = true, .makes_moments = true})
                           .first->second;
    session.on_event = [&, own = &session](const Value& event) {
      if (own->state.agent.empty()) counts.add(event);
      if (observer.on_event) observer.on_event(event, own->state.conversation.gauge.tokens());
    };
    return session;
  };
  const auto pass_on_findings = [&](Session& session) {
    if (session.findings.size() == 0) return;
    for (const auto& [_, finding] : std::exchange(session.findings, Value::list()))
      observer.on_finding(finding);
  };
  Session& main = agent("");

  claude::Reader reader(*file, 0);
  Session* first = nullptr;  // in a subagent's own file, that is the subagent
  uint64_t told = 0;
  const auto tell_progress = [&] {
    if (observer.on_progress) observer.on_progress(reader.offset() - std::exchange(told, reader.offset()));
  };
  while (claude::Line* line = reader.next()) {
    Session& session = line->agent.empty() ? main : agent(line->agent);
    if (session.state.project.empty()) session.set_project(line->cwd);
    if (first == nullptr || (first->state.project.empty() && !line->cwd.empty())) first = &session;
    session.read(std::move(*line));
    pass_on_findings(session);
    if (reader.offset() > told + os::megabyte) tell_progress();
  }
  tell_progress();
  const int64_t skipped = reader.unreadable() + reader.too_long() + (reader.unfinished() ? 1 : 0);

  Scanned out;
  for (auto& [_, session] : agents) {
    session.feed(session.state.conversation.turn.close());
    pass_on_findings(session);
    for (const auto& [key, failure] : session.runner.failures())
      out.problems.push_back(session.runner.redact(failure));
  }
  if (reader.too_long() > 0) {
    out.problems.push_back(text::join(path, ": skipped ", std::to_string(reader.too_long()),
                                      " line(s) over the limit of 64 MB"));
  } else if (first == nullptr && skipped > 0) {
    out.problems.push_back(path + ":1: no line is a JSON object; a transcript has one on each line");
  }

  const Value& facts = main.facts();
  out.summary = Value::table({{"path", path},
                              {"tokens", facts["tokens"]},
                              {"peak_tokens", unless_zero(counts.peak_tokens)},
                              {"window", facts["window"]},
                              {"window_guessed", facts["window_guessed"]},
                              {"compactions", counts.compactions},
                              {"prompts", counts.prompts},
                              {"replies", counts.replies},
                              {"skipped_lines", skipped}});
  if (!observer.on_event) return out;
  Session& shown = counts.peak_tokens > 0 || first == nullptr ? main : *first;
  shown.summarise();
  out.about = Value::table({{"agent", shown.state.agent}, {"status", shown.state.summary.status}});
  for (const char* key : {"project", "model", "started", "window", "window_guessed"})
    out.about.add(key, shown.facts()[key]);
  return out;
}

}  // namespace canary

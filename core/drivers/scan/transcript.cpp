#include "drivers/scan/transcript.hpp"

#include <set>

#include "config/checkout.hpp"
#include "drivers/scan/held_alarms.hpp"
#include "drivers/scan/words.hpp"
#include "drivers/tampering.hpp"
#include "drivers/workspace.hpp"

namespace canary {
namespace {

// Claude Code also leaves files with only a few titles or snapshots in them.
constexpr int64_t most_notes = 50;

struct Counts {
  int64_t peak_tokens = 0;
  int64_t compactions = 0;
  int64_t prompts = 0;
  int64_t replies = 0;

  void add(const Event& event) {
    if (const auto* usage = event.as<Usage>()) peak_tokens = std::max(peak_tokens, usage->tokens);
    if (event.as<Compaction>() != nullptr) ++compactions;
    if (const auto* prompt = event.as<Prompt>())
      prompts += prompt->origin == Origin::person && !prompt->mid_turn ? 1 : 0;
    if (const auto* reply = event.as<Reply>()) replies += reply->ends_turn() && !reply->empty ? 1 : 0;
  }
};

// Most sessions of a scan share their project with others, so each project's files are read once.
struct Project {
  std::string repository;
  Value window_settings;
  std::optional<std::vector<Instructions>> instructions = {};
};

Project& project_at(const std::string& folder, const Client& client) {
  static std::map<std::pair<const Client*, std::string>, Project> known;
  const auto [place, is_new] = known.try_emplace({&client, folder});
  if (is_new) place->second = {repository_of(folder), client.window_settings(folder)};
  return place->second;
}

// One file can hold several agents, and each has a session of its own.
class Scan {
 public:
  Scan(const std::string& path, const Client& client, const Workspace& workspace,
       const ScanObserver& observer)
      : path_(path), client_(client), workspace_(workspace), observer_(observer), held_(observer.on_alarm) {}

  void read(Line line) {
    Session& session = agent(line.agent);
    if (session.state().project.empty() && !line.cwd.empty()) {
      const Project& project = project_at(line.cwd, client_);
      session.set_project(line.cwd, project.repository);
      session.note_window_settings(project.window_settings);
    }
    if (first_ == nullptr || (first_->state().project.empty() && !line.cwd.empty())) first_ = &session;
    if (!line.is_history) observer_.on_line(line, session);
    has_history_ = has_history_ || line.is_history;
    has_news_ = has_news_ || (!line.is_history && !line.records.empty() && line.id != 0);
    is_known_ = is_known_ || !line.records.empty() || !line.cwd.empty();
    last_ = {line.time ? line.time : last_.first, line.number};
    see_to_instructions(line, session);
    session.read(std::move(line));
    pass_on_alarms(session);
  }

  Scanned finish(const Reader& reader) {
    Scanned out;
    Session& main = agent("");
    for (auto& [_, session] : agents_) {
      session.end_turn();
      if (has_news_ && session.state().agent.empty()) session.take({ScanEnd{}, last_.first, last_.second});
      pass_on_alarms(session);
      for (const Problem& problem : session.runner().problems()) out.problems.push_back(problem.text());
    }
    held_.finish();
    const int64_t skipped = reader.unreadable() + reader.too_long() + (reader.unfinished() ? 1 : 0);
    if (reader.too_long() > 0) {
      out.problems.push_back(
          text::format("{}: skipped {} line(s) over the limit of 64 MB", path_, reader.too_long()));
    } else if (first_ == nullptr && skipped > 0) {
      out.problems.push_back(path_ + ":1: no line is a JSON object; a transcript has one on each line");
    } else if (!is_known_ && reader.lines() > most_notes) {
      out.problems.push_back(
          path_ + ":1: this is no transcript of Claude Code, Codex CLI or Gemini CLI; leave it out");
    }
    out.is_copy = has_history_ && !has_news_;

    const Facts& facts = main.facts();
    out.summary = Value::table({{"path", path_},
                                {"client", client_.name},
                                {"tokens", facts.tokens},
                                {"peak_tokens", unless_zero(counts_.peak_tokens)},
                                {"window", facts.window.size},
                                {"window_guessed", facts.window.guessed},
                                {"compactions", counts_.compactions},
                                {"prompts", counts_.prompts},
                                {"replies", counts_.replies},
                                {"skipped_lines", skipped}});
    Session& shown = counts_.peak_tokens > 0 || first_ == nullptr ? main : *first_;
    out.facts = shown.facts();
    out.secrets = shown.runner().secrets();
    out.status = shown.statuses();
    return out;
  }

 private:
  Session& agent(const std::string& name) {
    if (const auto found = agents_.find(name); found != agents_.end()) return found->second;
    SessionState state;
    state.id = os::stem_of(path_);
    state.agent = name;
    state.client = client_.name;
    state.transcript = path_;
    state.window_settings = project_at("", client_).window_settings;
    Session& session =
        agents_
            .emplace(name, workspace_.open(std::move(state), {.read_only = true,
                                                              .makes_moments = true,
                                                              .can_ask = observer_.on_inquiry != nullptr}))
            .first->second;
    session.observe([this, &session](const Event& event, const Facts& facts) {
      if (const auto* given = event.as<Instructions>(); given != nullptr && given->source == "file")
        instructed_.insert(&session);
      // One line can hold both a call and its result.
      if (event.as<ToolResult>() != nullptr) hold_alarms(session);
      held_.add_event(event, facts);
      if (event.replay) return;
      if (event.agent.empty()) counts_.add(event);
      if (const auto* before = event.as<BeforeTool>(); before != nullptr && may_tamper(before->call)) {
        if (const auto tampering = find_tampering(before->call, client_, facts))
          held_.add_alarm({session.runner().secrets().redact(*tampering), event.agent, event.time, event.line,
                           facts.tokens, before->call.id},
                          facts);
      }
      if (const auto* reply = event.as<Reply>()) last_reply_ = {event.line, reply->text};
      observer_.on_event(event, session);
    });
    return session;
  }

  // A client that records the instruction files does so before the model's first output. If it has not, the
  // project's present files stand in for them.
  void see_to_instructions(const Line& line, Session& session) {
    if (line.find<ModelOutput>() == nullptr || !instructed_.insert(&session).second) return;
    auto& files = project_at(session.state().project, client_).instructions;
    if (!files) files = client_.instruction_files(session.state().project, 0);
    for (Instructions file : *files) {
      file.assumed = true;
      session.take({std::move(file), line.time, line.number});
    }
  }

  void pass_on_alarms(Session& session) {
    for (const Inquiry& inquiry : session.take_inquiries()) {
      if (auto answer = observer_.on_inquiry(inquiry)) session.take(inquiry.answered(std::move(*answer)));
    }
    hold_alarms(session);
  }

  void hold_alarms(Session& session) {
    for (Alarm& alarm : session.take_alarms()) {
      if (alarm.line == last_reply_.first && !alarm.finding.is_level())
        alarm.reply = excerpt(session.runner().secrets().redact(last_reply_.second));
      held_.add_alarm(std::move(alarm), session.facts());
    }
  }

  const std::string& path_;
  const Client& client_;
  const Workspace& workspace_;
  const ScanObserver& observer_;
  HeldAlarms held_;
  std::map<std::string, Session> agents_;
  Session* first_ = nullptr;  // In a subagent's own file, this is the subagent.
  std::set<const Session*> instructed_;
  std::pair<std::optional<int64_t>, std::string> last_reply_;  // These are its line and its text.
  Counts counts_;
  std::pair<std::optional<int64_t>, std::optional<int64_t>> last_;  // These are the latest time and line.
  bool has_history_ = false;
  bool has_news_ = false;
  bool is_known_ = false;
};

}  // namespace

Scanned scan_transcript(const std::string& path, const Workspace& workspace, const ScanObserver& observer,
                        std::unordered_set<int64_t>* seen) {
  const auto file = os::File::open(path);
  if (!file) throw std::runtime_error("cannot read " + path + ": there is no such file");
  if (const auto problem = encoding_problem(*file, path); !problem.empty()) throw std::runtime_error(problem);
  const auto known = identify_transcript(path);
  const Client& client = known ? known->client : default_client();

  Scan scan(path, client, workspace, observer);
  const auto decoder = client.decoder("", {});
  Reader reader(*file, 0, *decoder);
  uint64_t reported = 0;
  std::vector<int64_t> own;
  while (auto line = reader.next()) {
    line->number = reader.lines();
    if (seen != nullptr && line->id != 0) {
      line->is_history = line->is_history || seen->contains(line->id);
      own.push_back(line->id);
    }
    scan.read(std::move(*line));
    if (reader.offset() > reported + os::megabyte)
      observer.on_progress(reader.offset() - std::exchange(reported, reader.offset()));
  }
  observer.on_progress(reader.offset() - reported);
  if (seen != nullptr) seen->insert(own.begin(), own.end());
  return scan.finish(reader);
}

}  // namespace canary

#include "session/session.hpp"

#include "config/catalogue.hpp"
#include "config/paths.hpp"
#include "session/usage_reset.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t findings_kept = 5;
constexpr uint64_t head_limit = 4 * os::megabyte;
// A backlog that takes longer than this would cost the hook its answer, now and every time after.
constexpr os::Milliseconds reading_limit = 700;

}  // namespace

Session::Session(SessionState stored, const Config& config, const Wiring& wiring, Mode mode)
    : state(std::move(stored)), runner(wiring, state.plugins), engine(runner), config_(config), mode_(mode) {
  facts_ = Value::table({{"id", state.id},
                         {"agent", state.agent},
                         {"project", state.project},
                         {"transcript", state.transcript},
                         {"home", paths::home()},
                         {"data", paths::data()},
                         {"language", config["language"].is("auto") ? Value("en") : config["language"]},
                         {"reset_at", unless_zero(mode.read_only ? 0 : load_usage_reset())},
                         {"can_refuse", !mode.makes_moments},
                         {"now", os::now()},
                         {"read_only", mode.read_only},
                         {"can_instruct", mode.can_instruct}});
  for (const char* key : {"model", "first_prompt", "latest_prompt"}) facts_.add(key, "");
  facts_.add("changed_files", Value::list());
  note_progress();
  engine.prepare(facts());
  facts_.add("standing_rules", runner.standing_rules());
}

void Session::set_project(std::string_view project) {
  state.project = project;
  facts_.field("project") = project;
}

void Session::note_progress() {
  // The files change one at a time, so most of those that are there can stay.
  const Value& files = state.progress.changed_files;
  Value& shown = facts_.field("changed_files");
  for (size_t i = 0; i < files.size(); ++i) {
    while (i < shown.size() && shown.at(i).text() != files.at(i).text()) shown.erase(i);
    if (i == shown.size()) shown.push(files.at(i));
  }
  Value& todos = facts_.field("todos") = Value::list();
  for (const auto& [_, todo] : state.progress.todos) todos.push(todo);
}

// This runs for every event, so it writes only what has changed.
const Value& Session::facts() {
  const claude::Conversation& conversation = state.conversation;
  const claude::Gauge& gauge = conversation.gauge;
  const auto changed = [](auto& known, const auto& now) { return known != now && (known = now, true); };
  const bool new_model = changed(known_.switches, gauge.switches());
  const bool new_sizes = changed(known_.sizes, std::pair(gauge.peak(), gauge.reported_size()));
  if (new_model) facts_.field("model") = gauge.model();
  if (changed(known_.tokens, gauge.tokens())) facts_.field("tokens") = unless_zero(gauge.tokens());
  if (changed(known_.started, conversation.started))
    facts_.field("started") = unless_zero(conversation.started);
  if ((new_model || new_sizes) &&
      changed(known_.window, claude::find_window(gauge, state.window_settings, configured_window_))) {
    facts_.field("window") = known_.window.size;
    facts_.field("window_guessed") = known_.window.guessed;
    facts_.field("compact_at") = unless_zero(known_.window.compact_at);
  }
  if (changed(known_.requests, conversation.requests)) {
    facts_.field("first_prompt") = conversation.first_prompt;
    facts_.field("latest_prompt") = conversation.latest_prompt;
    if (config_["language"].is("auto")) facts_.field("language") = language_of(conversation.latest_prompt);
  }
  return facts_;
}

void Session::summarise() {
  Summary& summary = state.summary;
  // A detector that is switched off or left out vouches for nothing.
  Value running = Value::table();
  summary.status = Value::table();
  for (const auto& instance : runner.wiring().instances()) {
    const Value& memory = state.plugins[instance.key];
    running.add(instance.key, Value::table({{"health", memory["health"]}}));
    if (!memory["status"].null()) summary.status.add(instance.name, memory["status"]);
  }
  summary.health = overall_health(running);
  summary.model = facts()["model"].text();
  summary.tokens = facts_["tokens"].integer();
  summary.window = facts_["window"].integer();
  summary.window_guessed = facts_["window_guessed"].flag();
  summary.updated = os::now();
  state.progress.pending = runner.redact(state.progress.pending);
  for (const auto& [_, finding] : findings) {
    if (finding["severity"].is("debug")) continue;
    Value& kept =
        summary.findings.push(Value::table({{"message", text::clip(finding["message"].text(), 1000)}}));
    for (const char* key : {"detector", "code", "severity", "time", "tokens"}) kept.add(key, finding[key]);
    if (to_json(finding["fields"]).size() < 2000) kept.add("fields", finding["fields"]);
    if (summary.findings.size() > findings_kept) summary.findings.erase(0);
  }
}

void Session::catch_up(uint64_t history_end) {
  std::optional<os::File> file;
  try {
    file = os::File::open(state.transcript);
  } catch (const std::runtime_error& error) {
    notes.emplace_back(error.what());
  }
  if (!file) return;
  if (!state.cursor.fits(*file)) start_over();

  if (!state.following) {
    history_end = all_history;
    if (const auto fault = claude::encoding_fault(*file, state.transcript); !fault.empty())
      state.outbox.put("user", "canary: " + fault);
  }
  uint64_t offset = state.cursor.offset;
  if (offset < history_end) offset = read_history(*file, offset, history_end);
  const os::Deadline deadline(reading_limit);
  bool behind = false;
  offset = read_from(*file, offset, false, [&](uint64_t /*at*/) { return behind = deadline.passed(); });
  state.cursor.move(*file, behind ? read_history(*file, offset, all_history) : offset);
  state.following = true;
}

void Session::start_over() {
  claude::Conversation& old = state.conversation;
  claude::Conversation fresh;
  if (old.gauge.model_is_reported()) fresh.gauge.report(old.gauge.model(), old.gauge.reported_size());
  fresh.note_request(old.first_prompt);
  old = std::move(fresh);
  known_ = {};
  state.cursor = {};
  state.following = false;
  state.last_stop = 0;
  feed(Value::table({{"kind", "reset"}, {"reason", "transcript"}, {"replay", true}}));
}

uint64_t Session::read_history(const os::File& file, uint64_t from, uint64_t end) {
  const uint64_t tail = claude::find_tail(file, from, state.agent);
  claude::Conversation& conversation = state.conversation;
  if (from == 0 && tail > 0) {
    // The first request, and the instructions that follow it.
    claude::Reader head(file, 0);
    while (head.offset() < std::min(tail, head_limit) &&
           (conversation.first_prompt.empty() || conversation.gauge.tokens() == 0)) {
      claude::Line* line = head.next();
      if (line == nullptr) break;
      if (line->agent == state.agent) read(std::move(*line), true);
    }
  }
  if (tail > from) {
    if (conversation.turn.is_prose()) feed(conversation.turn.close());
    conversation.turn = {};
    conversation.gauge.skip_ahead();
  }
  return read_from(file, tail, true, [end](uint64_t at) { return at >= end; });
}

uint64_t Session::read_from(const os::File& file, uint64_t from, bool replay,
                            const std::function<bool(uint64_t)>& enough) {
  claude::Reader reader(file, from);
  while (!enough(reader.offset())) {
    claude::Line* line = reader.next();
    if (line == nullptr) break;
    line->number = 0;
    if (line->agent == state.agent) read(std::move(*line), replay);
  }
  if (reader.too_long() > 0) {
    notes.push_back(
        text::join("skipped ", std::to_string(reader.too_long()), " transcript line(s) over 64 MB"));
  }
  return reader.offset();
}

void Session::read(claude::Line&& line, bool replay) {
  state.conversation.read(std::move(line), replay, [this](Value&& event) { take_record(event); });
}

void Session::take_record(Value& event) {
  if (event.null()) return;
  Value& kind = event.field("kind");
  if (kind.is("instructions") && state.instructions.has(event["text"].text())) return;
  complete(event);
  if (state.progress.read(event)) note_progress();
  facts();
  if (mode_.makes_moments && (kind.is("prompt") || kind.is("tool_call"))) {
    const bool is_prompt = kind.is("prompt");
    kind.set_text(is_prompt ? "before_prompt" : "before_tool");
    judge(event);
    kind.set_text(is_prompt ? "prompt" : "tool_call");
  }
  judge(event);
}

void Session::instruct(Value event) {
  state.instructions.add(event["text"].text());
  feed(std::move(event));
}

Value Session::feed(Value event) {
  if (event.null()) return {};
  complete(event);
  facts();
  return judge(event);
}

void Session::complete(Value& event) const {
  event.add("agent", state.agent);
  if (!mode_.read_only && event["time"].null()) event.field("time") = facts_["now"];
  if (event["replay"].null()) event.field("replay") = false;
}

Value Session::judge(const Value& event) {
  if (event["kind"].is("compaction")) {
    // What was waiting to be said is about a context that is gone.
    state.outbox.clear();
    engine.drop_undelivered_findings();
    state.instructions.clear();
  }
  if (on_event) on_event(event);

  Value found = engine.feed(event, facts_);
  for (const auto& [_, finding] : found) {
    if (event["replay"].flag() || !finding["audience"].is("user")) continue;
    Value& kept = findings.push(runner.redact(finding));
    for (const char* key : {"agent", "time", "line"}) kept.add(key, event[key]);
    kept.add("tokens", facts_["tokens"]);
  }
  return found;
}

}  // namespace canary

#include "session/hook.hpp"

#include "claude/settings.hpp"
#include "config/paths.hpp"
#include "engine/delivery.hpp"
#include "os/heap.hpp"
#include "session/aftermath.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr os::Milliseconds lock_patience = 1000;
constexpr os::Milliseconds reply_patience = 300;
constexpr os::Milliseconds plugin_time = 500;

// One try at answering, under the session's lock. Until commit() it changes nothing, so it can be dropped.
class Attempt {
 public:
  Attempt(const claude::Payload& payload, const Config& config, const Wiring& wiring,
          const os::Deadline& for_lock, const std::string& why_unsaved = "")
      : payload_(payload),
        config_(config),
        store_(std::make_unique<Store>(payload.session_id, std::max(for_lock.left(), 50))),
        why_unsaved_(why_unsaved.empty() ? store_->why_unlocked() : why_unsaved),
        can_instruct_(!claude::is_headless() || config["headless"].flag()),
        session_(load(), config, wiring, {.can_instruct = can_instruct_}) {
    session_.runner.limit_time(plugin_time);
    catch_up();
    if (payload.compacted) take_compaction();
    if (payload.is("before_prompt")) take_prompt();
    if (!why_unsaved_.empty()) forget_old_news();
    if (payload.stop) take_stop();
    note_refusal(session_.feed(payload.moment));
  }

  // Whether the verdict may change once the whole reply is in the transcript.
  bool wants_whole_reply() const { return wants_whole_reply_; }
  uint64_t read_up_to() const { return transcript_size_; }

  void tell(const std::string& notice) { session_.state.outbox.put("user", notice); }

  // Nothing if the state turns out not to be savable, for the reason that why_unsaved() then gives.
  std::optional<std::string> commit();
  const std::string& why_unsaved() const { return why_unsaved_; }
  void finish() { run_slow_sinks(session_, slow_); }

 private:
  SessionState load();
  void catch_up();
  void take_compaction();
  void take_stop();
  void take_prompt();
  void note_refusal(const Value& findings);
  void forget_old_news();
  claude::Answer compose();
  void save();
  void keep_what_bears_repeating(claude::Answer& answer);

  const claude::Payload& payload_;
  const Config& config_;
  std::unique_ptr<Store> store_;
  std::string why_unsaved_;
  bool can_instruct_;
  bool first_sight_ = false;
  Session session_;
  uint64_t transcript_size_ = 0;
  bool wants_whole_reply_ = false;
  std::string refusal_;
  std::vector<Delivery> slow_;
  std::vector<std::string> new_problems_;
};

SessionState Attempt::load() {
  SessionState state = store_->load(payload_.agent);
  first_sight_ = !state.hooked && !state.summary.ended;
  state.summary.ended = payload_.is("session_end");
  state.hooked = !state.summary.ended;
  state.can_instruct = can_instruct_;
  state.transcript = payload_.transcript;
  // cwd follows the model's `cd`, so it serves only when nothing better is known.
  if (first_sight_ || payload_.is("session_start")) {
    state.project = paths::project(state.project.empty() ? payload_.cwd : state.project);
  }
  if (first_sight_ || payload_.is("session_start") || payload_.is("before_prompt")) {
    state.window_settings = claude::WindowSettings::read(paths::home(), state.project);
  }
  return state;
}

void Attempt::catch_up() {
  SessionState& state = session_.state;
  const auto file = os::file_info(state.transcript);
  transcript_size_ = file ? file->size : 0;
  const bool starting = payload_.is("session_start") && !payload_.compacted;
  session_.catch_up(starting || !why_unsaved_.empty() ? Session::all_history : 0);
  // No file means no history, except in a fork, which gets its parent's later.
  if (!file && (first_sight_ || starting)) state.following = !payload_.moment["source"].is("fork");
  state.conversation.gauge.report(payload_.model, payload_.context_size);

  // A program that embeds the client chooses for itself whether these files are loaded.
  if ((!first_sight_ && !starting) || claude::is_headless() || !state.agent.empty()) return;
  const int64_t started = state.conversation.started;
  for (auto& event : claude::instruction_files(paths::home(), state.project, started)) {
    if (!state.instructions.has(event["text"].text())) session_.instruct(std::move(event));
  }
}

void Attempt::take_compaction() {
  claude::Conversation& conversation = session_.state.conversation;
  if (conversation.turn.is_prose()) session_.feed(conversation.turn.close());
  session_.feed(conversation.gauge.compacted_by_hook());
}

void Attempt::take_stop() {
  SessionState& state = session_.state;
  claude::Turn& turn = state.conversation.turn;
  if (turn.is_finished(payload_.last_block)) return;
  const bool landed = turn.has_landed(payload_.last_block);
  const int64_t mark = text::fingerprint(
      text::join(payload_.prompt_id, payload_.sent_back ? "+" : "-", payload_.last_block.value_or("")));
  if (std::exchange(state.last_stop, mark) == mark && turn.is_judged(payload_.last_block)) return;

  if (payload_.sent_back) turn.sent_back();
  wants_whole_reply_ = !landed && !payload_.last_block;
  Value reply = turn.stop(payload_.last_block);
  session_.judged_reply = !reply.null() && !reply["empty"].flag() && !reply["tool_call"].flag();
  for (const auto& [_, finding] : session_.feed(std::move(reply))) {
    if (!landed && !finding["severity"].is("debug")) wants_whole_reply_ = true;
  }
}

void Attempt::take_prompt() {
  SessionState& state = session_.state;
  claude::Conversation& conversation = state.conversation;
  // Text typed in the middle of a turn comes with that turn's id.
  const bool new_turn = payload_.prompt_id.empty() || payload_.prompt_id != state.prompt_id;
  state.prompt_id = payload_.prompt_id;
  state.last_stop = 0;
  if (new_turn && conversation.turn.is_prose()) session_.feed(conversation.turn.close());
  if (new_turn) conversation.gauge.new_prompt();
  conversation.turn.new_prompt();
  if (payload_.moment["origin"].is("person")) conversation.note_request(payload_.moment["text"].text());
}

void Attempt::note_refusal(const Value& findings) {
  // Blocking a background task's prompt would lose its result.
  const bool can_block = payload_.is("before_prompt") && payload_.moment["origin"].is("person");
  for (const auto& [_, finding] : findings) {
    if ((can_block && finding["action"].is("block")) ||
        (payload_.is("before_tool") && finding["action"].is("deny"))) {
      refusal_.append(refusal_.empty() ? "" : "\n").append("canary: " + finding["message"].text());
    }
  }
  refusal_ = text::clip(text::printable(session_.runner.redact(refusal_)), claude::text_limit);
}

// With state that cannot be saved, every hook reads the same lines and finds the same things in them.
void Attempt::forget_old_news() {
  session_.state.outbox = {};
  session_.engine.drop_undelivered_findings();
  session_.findings = Value::list();
}

claude::Answer Attempt::compose() {
  Outbox& outbox = session_.state.outbox;
  claude::Answer answer{.user = "", .model = "", .terminal = "", .refusal = refusal_};
  if (payload_.is("before_compact")) {
    // Only what is said now is meant for the summary prompt.
    Outbox now;
    slow_ = deliver_now(session_.engine.take_deliveries(), session_.runner, now);
    answer.model = now.take("model", claude::text_limit);
    outbox.put("user", now.take("user", claude::text_limit));
    return answer;
  }

  slow_ = deliver_now(session_.engine.take_deliveries(), session_.runner, outbox);
  if (payload_.reaches_model() && (refusal_.empty() || payload_.is("before_tool"))) {
    answer.model = outbox.take("model", claude::text_limit);
  }
  // A canary is armed by what the model was really given, not by what a detector meant to give it.
  if (!answer.model.empty()) {
    session_.instruct(Value::table({{"kind", "instructions"}, {"source", "hook"}, {"text", answer.model}}));
    for (auto& delivery : deliver_now(session_.engine.take_deliveries(), session_.runner, outbox)) {
      slow_.push_back(std::move(delivery));
    }
  }
  if (payload_.reaches_user()) {
    if (why_unsaved_.empty() || payload_.is("session_start"))
      new_problems_ = tell_problems(session_.state, session_.runner, config_);
    answer.user = outbox.take("user", claude::text_limit);
  }
  if (payload_.stop || payload_.reaches_model())
    answer.terminal = outbox.take("terminal", claude::text_limit);
  return answer;
}

void Attempt::save() {
  SessionState& state = session_.state;
  // The user sees nothing of a subagent's hooks, so the parent's next hook speaks for it.
  const bool has_problems = !config_.problems().empty() || !session_.runner.failures().empty();
  if (!state.agent.empty() && (state.outbox.has("user") || has_problems)) {
    SessionState parent = store_->load("");
    parent.outbox.put("user", state.outbox.take("user", claude::text_limit));
    new_problems_ = tell_problems(parent, session_.runner, config_);
    store_->save(parent);
  }
  store_->save(state);
}

// With no memory of what was said, only a Stop's verdict is always news, and only what is critical is worth
// saying at every prompt.
void Attempt::keep_what_bears_repeating(claude::Answer& answer) {
  bool critical = false;
  for (const auto& [_, finding] : session_.findings)
    critical = critical || finding["severity"].is("critical");
  const bool speaks = (payload_.is("session_start") && payload_.reaches_user()) ||
                      (payload_.is("before_prompt") && critical) ||
                      (payload_.stop && session_.findings.size() > 0 && !answer.user.empty());
  if (!payload_.stop) slow_.clear();
  if (!payload_.stop || !speaks) answer.terminal.clear();
  const auto told = text::join(answer.user, "\ncanary: ", why_unsaved_, ". Until that is mended, ",
                               "canary remembers nothing between hooks");
  answer.user = speaks ? text::clip(text::trim(text::printable(told)), claude::text_limit) : "";
}

std::optional<std::string> Attempt::commit() {
  claude::Answer answer = compose();
  session_.summarise();
  if (!why_unsaved_.empty()) keep_what_bears_repeating(answer);
  try {
    if (why_unsaved_.empty()) save();
  } catch (const std::runtime_error& error) {
    why_unsaved_ = error.what();
    return std::nullopt;
  }
  store_.reset();
  log_run(session_, new_problems_);
  log_hook(payload_, session_);
  return claude::format_answer(payload_, answer);
}

// False if the file has not changed by the deadline.
bool wait_for_growth(const std::string& path, uint64_t size, const os::Deadline& deadline) {
  for (; !deadline.passed(); os::sleep(5)) {
    const auto file = os::file_info(path);
    if (file && file->size != size) return true;
  }
  return false;
}

struct Hook {
  Hook(claude::Payload read, const Casualties& casualties)
      : payload(std::move(read)), wiring(config, Wiring::Scope::hook, casualties) {}

  claude::Payload payload;
  Config config = Config::for_project(paths::project(payload.cwd));
  Wiring wiring;
  std::optional<Attempt> attempt;
};

}  // namespace

os::Work answer_hook(claude::Payload payload, const Casualties& casualties, const std::string& notice) {
  os::ready_heap_for_hook();
  const auto hook = std::make_shared<Hook>(std::move(payload), casualties);

  // In a terminal, Stop fires before the reply is on disk. A clean turn never gets into this loop.
  const os::Deadline for_lock(lock_patience);
  const os::Deadline deadline(reply_patience);
  Attempt* attempt = &hook->attempt.emplace(hook->payload, hook->config, hook->wiring, for_lock);
  for (bool patient = true; patient && attempt->wants_whole_reply();) {
    const uint64_t size = attempt->read_up_to();
    hook->attempt.reset();
    patient = wait_for_growth(hook->payload.transcript, size, deadline);
    attempt = &hook->attempt.emplace(hook->payload, hook->config, hook->wiring, for_lock);
  }
  // Nobody would print the answer. Left unsaved, its news comes with the next hook.
  if (os::parent_is_gone()) return {"", [] {}};
  attempt->tell(notice);
  auto answer = attempt->commit();
  if (!answer) {
    const std::string why = attempt->why_unsaved();
    attempt = &hook->attempt.emplace(hook->payload, hook->config, hook->wiring, for_lock, why);
    answer = attempt->commit();
  }
  return {answer.value_or(""), [hook, attempt] { attempt->finish(); }};
}

}  // namespace canary

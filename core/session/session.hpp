// One agent of one session while canary looks at it. A driver tells it what has happened, and it passes
// events through the engine. It writes no state: the driver saves its snapshot(), or drops it.
#pragma once

#include "engine/engine.hpp"
#include "plugins/host.hpp"
#include "session/state.hpp"
#include "session/story.hpp"

namespace canary {

// How the driver meets the session.
struct Mode {
  bool read_only = false;      // Plugins may write nothing.
  bool can_instruct = false;   // Rules and handoffs may go to the model.
  bool makes_moments = false;  // No hook will come, so prompts and tool calls stand in for their moments.
  std::optional<os::Milliseconds> plugin_time = {};  // Each plugin may take this long in all.
  bool unattended = false;                           // It is known that no person reads along.
  bool can_ask = !read_only;                         // The driver puts the detectors' questions to the model.
};

// How much of a transcript is read in one go. The session is behind until the rest has been read.
struct Step {
  uint64_t bytes;
  os::Milliseconds time;
  bool all_or_nothing = false;  // With more bytes than that waiting, it reads none.
};

// What a Stop came to.
struct StopOutcome {
  std::vector<Finding> findings = {};
  bool judged_prose = false;
  bool wants_whole_reply = false;  // The verdict may change once the whole reply is in the transcript.
};

class Session {
 public:
  Session(SessionState stored, const Client& client, const Wiring& wiring, Mode mode);

  // Every event goes through here. It gives what the detectors found.
  std::vector<Finding> take(Event event);

  // The host has found this itself. No mute and no config keeps it from the user.
  void raise(const Finding& finding);

  // These make events from the transcript. They are in session_transcript.cpp.

  // It reads what is new. In a session that canary meets in the middle, that is the head and the tail.
  // What lies before the byte `history_end` raises no alarm.
  void catch_up(Step step, uint64_t history_end = 0);
  bool is_behind() const { return facts_.behind; }
  static constexpr uint64_t all_history = UINT64_MAX;
  void read(Line line, bool replay = false);
  void end_turn();
  void end_turn_if_final();  // Call this when nothing has been written for a while.

  // These make events from what a hook has been told. They are in session_hooks.cpp.

  StopOutcome note_stop(const Stop& stop, const std::string& turn_id);
  void note_new_prompt(const std::string& turn_id);
  void put_off(const SessionStart& start);
  void take_due_start();
  void note_compaction();
  void note_model(const std::string& model, int64_t context_size);
  void note_window_settings(Value settings);          // Call this after catch_up(), whose readings are older.
  void note_instructions(Instructions instructions);  // The transcript's copy of them is passed over.
  void note_instruction_files(int64_t started);
  // Without a transcript, a hook's moment must also give the events that would have come from there.
  void stand_in_for_transcript(const HookRequest& request);
  bool was_asked_to_wait() const { return engine_.was_asked_to_wait(); }

  // These run the sinks. The first runs those that speak, and keeps back what is for the slow ones.

  void deliver(Outbox& outbox);
  std::vector<Problem> deliver_slowly();
  void drop_slow_deliveries() { slow_.clear(); }
  std::vector<Inquiry> take_inquiries() { return engine_.take_inquiries(); }
  void forget_findings();

  // These show where the session stands. Nothing that they give holds a secret, except for the state and
  // facts.

  const SessionState& state() const { return state_; }
  const Facts& facts();
  const Value& shown_facts() const { return shown_facts_; }  // Plugins saw these with the last event.
  Health health() const;
  Notices& notices() { return state_.notices; }
  const std::vector<Alarm>& alarms() const { return alarms_; }  // History raises none.
  std::vector<Alarm> take_alarms() { return std::exchange(alarms_, {}); }
  std::vector<Problem> problems() const;  // It gives the first few of the config, and those of the plugins.
  const std::vector<std::string>& log_lines() const { return log_lines_; }
  const Runner& runner() const { return engine_.runner(); }
  Value statuses() const;  // It has what each detector has published.
  SessionState snapshot();

  void set_project(const std::string& project, const std::string& repository);
  void assume(Value facts);  // A [[tests]] table gives these.
  void observe(std::function<void(const Event&, const Facts&)> observer) { observer_ = std::move(observer); }

 private:
  std::vector<Finding> judge(const Event& event, bool follows_its_moment = false);
  // These are in session_activity.cpp. The first gives false for a halt that is no news.
  bool note_activity(Event& event);
  void note_title(const Title& title);
  void note_test(const Event& result);
  void take_halt_in(const Event& event);

  bool is_outside(const ToolCall& call);
  void stand_in_for_hooks(Event& event);
  void keep_largest(const Usage& usage);
  void show_facts();
  void show_reading();
  void place_project();
  SessionServices offer_services();  // It is in session_services.cpp, with story().
  const Story& story();
  Value serve_verdict(const Value& in);
  Value unchecked_rules() const;
  std::optional<Value> serve_handoffs(std::string_view name, const Value& in);
  void end_prose_turn();
  void start_over();
  void read_base(const Base& base);
  uint64_t read_history(const os::File& file, uint64_t from, uint64_t end, uint64_t size = UINT64_MAX);
  uint64_t read_from(const os::File& file, uint64_t from, bool replay,
                     const std::function<bool(uint64_t)>& enough, uint64_t end = UINT64_MAX);
  const Config& config() const { return runner().wiring().config(); }

  SessionState state_;
  const Client& client_;
  Mode mode_;
  std::unique_ptr<Decoder> decoder_;
  Engine engine_;
  Facts facts_;
  Value shown_facts_;
  bool knows_progress_ = false;  // The changed files and the todos in facts_ are up to date.
  std::optional<WindowEvidence> window_evidence_;  // The window in facts_ was worked out from this.
  std::optional<Story> story_;
  Value listed_rules_;                    // They are known only if a detector may ask the model.
  std::optional<runs::Verdict> verdict_;  // It is there while the detectors see a tool's result.
  std::vector<Alarm> alarms_;
  size_t alarms_before_prompt_ = 0;
  int bases_read_ = 0;
  std::vector<Delivery> slow_;
  std::vector<std::string> log_lines_;
  std::function<void(const Event&, const Facts&)> observer_;
};

}  // namespace canary

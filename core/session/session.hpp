// One agent of one session while canary looks at it: its transcript and moments go through the engine.
#pragma once

#include "engine/engine.hpp"
#include "session/state.hpp"

namespace canary {

// How the driver meets the session.
struct Mode {
  bool read_only = false;      // nothing may be written
  bool can_instruct = false;   // rules and handoffs may go to the model
  bool makes_moments = false;  // no hook will come, so prompts and tool calls stand in for their moments
};

class Session {
 public:
  Session(SessionState stored, const Config& config, const Wiring& wiring, Mode mode);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Reads what is new in the transcript. In a session met in the middle, that is its head and its tail.
  // What lies before the byte `history_end` raises no alarm.
  void catch_up(uint64_t history_end = 0);
  static constexpr uint64_t all_history = UINT64_MAX;

  void read(claude::Line&& line, bool replay = false);

  // Gives an event (or null, for none) to the engine, and returns its findings.
  Value feed(Value event);

  // Tells the detectors of instructions ahead of the transcript, whose copy is then passed over.
  void instruct(Value event);

  const Value& facts();
  void set_project(std::string_view project);

  // Brings the state's summary up to date. Call it once, before the state is saved.
  void summarise();

  SessionState state;
  Runner runner;
  Engine engine;
  Value findings = Value::list();  // all so far that are not history, each with its time and line
  std::vector<std::string> notes;  // for the log
  bool judged_reply = false;
  std::function<void(const Value& event)> on_event;

 private:
  uint64_t read_history(const os::File& file, uint64_t from, uint64_t end);
  uint64_t read_from(const os::File& file, uint64_t from, bool replay,
                     const std::function<bool(uint64_t)>& enough);
  void start_over();
  void note_progress();
  void take_record(Value& event);
  void complete(Value& event) const;
  Value judge(const Value& event);

  const Config& config_;
  Mode mode_;
  Value facts_;
  int64_t configured_window_ = config_["window"].integer();

  // What facts_ was last written from.
  struct {
    int64_t switches = -1;
    std::pair<int64_t, int64_t> sizes;  // the peak, and what the client reported
    int64_t requests = -1;
    int64_t tokens = -1;
    int64_t started = -1;
    claude::Window window{};
  } known_;
};

}  // namespace canary

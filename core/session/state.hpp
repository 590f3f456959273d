// What canary remembers of one agent of one session, and where. The keys are a released format.
#pragma once

#include <canary/sdk/fields.hpp>
#include "engine/memory.hpp"
#include "os/lock.hpp"
#include "runs/verdict.hpp"
#include "session/activity.hpp"
#include "session/conversation.hpp"
#include "session/notices.hpp"
#include "session/offer.hpp"
#include "session/progress.hpp"
#include "session/reader.hpp"
#include "session/recap.hpp"
#include "session/secret_marks.hpp"
#include "session/stand_ins.hpp"

namespace canary {

// `canary status` and the status line show this, so that they need no plugin.
struct Overview {
  Health health = Health::idle;
  Value status = Value::table();  // It has what each detector has published.
  std::string model;
  int64_t tokens = 0;
  int64_t window = 0;
  bool window_guessed = false;
  WindowSource window_source = WindowSource::unknown;
  std::string window_set_by;
  Value findings = Value::list();  // These are the latest, oldest first, as `status --json` prints them.
  std::string alarm;               // This is the code of the latest alarm since the person's last prompt.
  bool has_slipped = false;        // One of those alarms was about more than a filling context.
  bool is_doubted = false;         // One of them was a model's opinion.
  Largest largest;                 // These results are still in the context.
  Activity activity;
  Offer offer;
  std::string language = "en";
  std::string title;
  bool is_named = false;  // The person has given it that title.
  std::string branch;
  int64_t process = 0;  // It is the client's, or 0.
  int64_t updated = 0;
  bool ended = false;

  void add(const Alarm& raised, bool is_since_prompt = true);
  Window stored_window() const { return {window, window_guessed, {}, window_source, window_set_by}; }

  CANARY_FIELDS(health, status, model, tokens, window, window_guessed, window_source, window_set_by, findings,
                alarm, has_slipped, is_doubted, largest, activity, offer, language, title, is_named, branch,
                process, updated, ended)
};

struct SessionState {
  std::string id;
  std::string agent;
  std::string client;  // State from release 0.1 has none, which means the default client.
  std::string project;
  std::string repository;  // It is kept, because the project may be a worktree that is removed.
  int64_t process = 0;
  std::string transcript;
  Overview overview;
  bool hooked = false;        // Hooks run for it, so the daemon need not stand in for them.
  bool can_instruct = false;  // The hooks have found that rules may go to the model.
  bool has_person = false;    // They have found that a person reads the replies.

  Cursor cursor;
  bool following = false;  // Until then, what the transcript holds is history.
  Conversation conversation;
  Progress progress;
  runs::LoggedRun logged_run;
  int64_t subagent_edits = 0;
  Value window_settings;  // They belong to the client.
  std::string turn_id;
  int64_t last_stop = 0;  // This fingerprint makes the same Stop count once.
  Recent instructions;    // The detectors got these before the transcript had them.

  StandIns stand_ins;
  std::string earlier_words;  // The user said these in the session whose handoff this one took up.
  PluginMemories plugins;
  SecretMarks secrets;
  Notices notices;

  Recap recap;

  std::vector<std::string> changed_files() const;  // Those of its subagents count too.

  void fields(auto&& field) {
    field("id", id);
    field("agent", agent);
    field("client", client);
    field("project", project);
    field("repository", repository);
    field("process", process);
    field("transcript", transcript);
    field("summary", overview);
    field("hooked", hooked);
    field("can_instruct", can_instruct);
    field("has_person", has_person);
    field("cursor", cursor);
    field("following", following);
    field("conversation", conversation);
    field("progress", progress);
    field("logged_run", logged_run);
    field("subagent_edits", subagent_edits);
    field("window_settings", window_settings);
    field("prompt_id", turn_id);
    field("last_stop", last_stop);
    field("instructions", instructions);
    field("stand_ins", stand_ins);
    field("earlier_words", earlier_words);
    field("recap", recap);
    field("plugins", plugins);
    field("secrets", secrets);
    field("outbox", notices.outbox);
    field("told", notices.told);
    field("late_problems", notices.late_problems);
  }
};

// It reads a session's client, project, transcript, cursor, overview and secrets, without taking its lock.
std::optional<SessionState> peek_session(const std::string& id);

// It reads all of a session's state, without taking its lock.
SessionState read_session(const std::string& id, const std::string& agent = "");

// It gives the ids of all stored sessions. The most recently used comes first.
std::vector<std::string> stored_sessions(int64_t used_since = 0);

// One session's files, locked against every other process.
class Store {
 public:
  // It can load even without a place to write, or if another process does not let go in time.
  Store(std::string session_id, os::Milliseconds patience);

  // State that is missing or corrupt loads as new.
  SessionState load(const std::string& agent) const;
  void save(const SessionState& state) const;
  void unlock() { lock_.reset(); }

  bool is_busy() const { return is_busy_; }                          // Another process had the lock.
  void require_lock() const;                                         // It throws why it could not save.
  const std::string& why_unlocked() const { return why_unlocked_; }  // It is "" if the lock was taken.

 private:
  std::string id_;
  std::optional<os::Lock> lock_;
  std::string why_unlocked_;
  bool is_busy_ = false;
};

}  // namespace canary

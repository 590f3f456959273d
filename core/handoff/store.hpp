// The saved handoffs. Each is a folder, handoffs/SESSION/, with the note (handoff.md), a copy of the
// transcript (transcript.jsonl) and a record that says for whom it waits (handoff.json). The sink `handoff`
// decides when to save one, and what its note says.
#pragma once

#include <canary/sdk/fields.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace canary::handoff {

// The keys are a released format.
struct Record {
  std::string id;
  std::string reason;    // It is "request", "clear" or the code of a finding.
  bool offered = false;  // No session has taken it up yet.
  int64_t time = 0;
  int64_t cleared = 0;  // Its session ended with /clear at this time.
  std::string project;
  std::string repository;
  std::string client;
  std::optional<int64_t> process;  // This client still runs in its terminal.
  std::string transcript;
  std::string prompts;   // These are the user's words, as the note quotes them.
  bool cut = false;      // A pin, a rule or a todo did not fit into the note.
  bool suspect = false;  // Its session may have met an injection.

  bool is_fresh() const;
  bool is_on_offer() const { return offered && is_fresh(); }
  // What the user saved by hand waits for as long as it takes.
  bool waits() const { return offered && reason == "request"; }
  // The user has been told of it, and may count on it.
  bool is_promised() const { return waits() || (is_fresh() && (offered || reason == "clear")); }

  CANARY_FIELDS(reason, offered, time, cleared, project, repository, client, process, transcript, prompts,
                cut, suspect)
};

std::string note_path(const std::string& id);
std::string copy_path(const std::string& id);
std::string record_path(const std::string& id);

std::optional<Record> load(const std::string& id);  // It gives nothing if the record is missing or damaged.
void save(const Record& record);

// It gives the id of each handoff, damaged or not. The newest comes first.
std::vector<std::string> all();

// These leave alone whatever else the user keeps in the folder.
std::vector<std::string> files_of(const std::string& id);
void drop(const std::string& id);

}  // namespace canary::handoff

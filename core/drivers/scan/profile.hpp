// What the report knows of one transcript. It holds figures and short texts, with all secrets masked.
// Its size does not depend on the transcript's length. The figures are those of the main conversation.
#pragma once

#include <canary/sdk/fields.hpp>
#include <map>

#include "model/finding.hpp"
#include "session/ledger.hpp"

namespace canary {

struct Tally {
  int64_t count = 0;
  int64_t tokens = 0;
  int64_t sessions = 1;
  std::string means = {};  // A tally of findings says what they have in common.

  CANARY_FIELDS(count, tokens, means)
};
using Tallies = std::map<std::string, Tally>;

// What happened in one part of a session.
struct Stretch {
  int64_t turns = 0;
  int64_t calls = 0;
  int64_t slips = 0;
  int64_t errors = 0;
  int64_t interrupts = 0;

  Stretch& operator+=(const Stretch& other);

  CANARY_FIELDS(turns, calls, slips, errors, interrupts)
};

// Each band of context sizes starts at this many tokens.
inline constexpr auto band_starts = std::to_array<int64_t>({0, 50'000, 100'000, 150'000, 200'000, 400'000});

// A finding, told in the past tense.
struct Incident {
  std::string code;
  Severity severity = Severity::warning;
  std::string says;
  std::string evidence;
  std::string agent;
  int64_t line = 0;
  int64_t tokens = 0;

  CANARY_FIELDS(code, severity, says, evidence, agent, line, tokens)
};

struct BrokenRule {
  std::string file;  // It is "" if the transcript names none.
  int64_t line = 0;  // It is 0 for a rule of canary.toml.
  int64_t count = 0;
  int64_t sessions = 1;

  CANARY_FIELDS(file, line, count)
};
// Worktrees have their own copies of a file, and a rule's line moves, so a rule goes by its words.
using BrokenRules = std::map<std::string, BrokenRule>;

// What has filled a context. `sources` and `tools` together add up to all that came in.
struct Fill {
  // A result is long from this many tokens on.
  static constexpr int64_t long_read = 5000;
  static constexpr int64_t long_result = 2000;

  Tallies sources;  // These are by the name of a Source, and leave out the results.
  Tallies tools;
  Tallies rereads;  // These are by file. Each got lines that its session had read before.

  // These count only the tokens beyond the limit.
  Tallies long_reads;    // These are by file.
  Tallies long_output;   // These are by program.
  Tallies long_results;  // These are by tool, for all other tools.

  int64_t total() const;
  void add(const Fill& other);

  CANARY_FIELDS(sources, tools, rereads, long_reads, long_output, long_results)
};

void add_up(Tallies& sum, const Tallies& more);
Tally total_of(const Tallies& tallies);

// The context's size from the first reading to the last.
struct Curve {
  std::vector<int64_t> lines;  // Each of the readings has its line here.
  std::vector<int64_t> readings;
  std::vector<int64_t> compactions;  // These are lines.
  Value levels;                      // It has the tokens at which each level starts.

  CANARY_FIELDS(lines, readings, compactions, levels)
};

struct Profile {
  std::string path;
  std::string title;
  std::string folder;
  std::string project;  // This is the name of the repository, or else of the folder.
  std::string model;
  bool is_subagent = false;
  bool assumed_instructions = false;
  bool lost_instructions = false;  // The transcript does not record them, and the project's folder is gone.
  int64_t started = 0;
  int64_t active = 0;  // This is the latest time in the transcript.
  int64_t window = 0;
  bool window_guessed = false;
  int64_t peak = 0;
  int64_t turns = 0;
  int64_t compactions = 0;
  int64_t skipped_lines = 0;
  int64_t unread_calls = 0;
  bool goes_on = false;  // The same session began in another file.

  Tallies slip_counts;  // These three count by code.
  Tallies level_counts;
  Tallies setup_counts;           // These findings are about canary's own setup.
  std::vector<Incident> slips;    // These are the first of them.
  std::optional<Incident> level;  // This is the gravest.
  BrokenRules rules;

  Fill fill;
  Tallies rewrites;  // A large context was written into the cache again. These are by cause.
  Largest largest;
  Curve curve;
  std::vector<Stretch> by_size;        // There is one for each band.
  std::vector<Stretch> by_compaction;  // There is one before the first compaction, and one after.

  bool is_quiet() const { return slips.empty() && !level && unread_calls == 0; }

  CANARY_FIELDS(path, title, folder, project, model, is_subagent, assumed_instructions, lost_instructions,
                started, active, window, window_guessed, peak, turns, compactions, skipped_lines,
                unread_calls, goes_on, slip_counts, level_counts, setup_counts, slips, level, rules, fill,
                rewrites, largest, curve, by_size, by_compaction)
};

}  // namespace canary

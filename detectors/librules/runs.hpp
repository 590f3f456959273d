// This follows whether the command that a rule demands, its "check", has passed since the last edit.
#pragma once

#include "parsed_call.hpp"
#include "rule.hpp"

namespace rules {

using canary::Ref;
using canary::typed::Event;

// A check has one of these standings. They are stored, and each but the first is the end of a message's key.
namespace standing {
inline constexpr std::string_view passed = "passed";
inline constexpr std::string_view not_run = "not_run";
inline constexpr std::string_view stale = "stale";
inline constexpr std::string_view failed = "failed";
inline constexpr std::string_view unknown = "unknown";    // The transcript that would tell is still unread.
inline constexpr std::string_view unheeded = "unheeded";  // It ran, but nothing waited for its exit status.
}  // namespace standing

// Scratch files, logs and git's own files are no part of the work.
inline bool is_edit(const Change& change) {
  return change.in_project && !change.path.ends_with(".log") && !text::contains(change.path, "/.git/");
}

class Runs {
 public:
  Runs(const Rule& rule, Ref memory)
      : check_(rule.must_run), folder_(rule.folder), demand_(rule.demand), memory_(memory) {}

  void note_result(const Event& result, ParsedCall& call) const {
    // A command that fails may have changed files first. An edit tool has not.
    if (result.refused() || (result.error() && result.action() == "write")) return;
    const Effect effect = effect_of(call, INT64_MAX);
    if (!effect.run && !effect.edits) return;
    const std::string_view now = effect.run ? outcome_of(*effect.run, result) : stored();
    memory_.set("standing", std::string(effect.edits ? after_edit(now) : now));
    if (effect.run) memory_.set("subagent_edits", call.session.subagent_edits());
  }

  // Returns the standing of the check at the moment when one command of a call starts.
  std::string_view standing_before(const Command& guarded, ParsedCall& call) const {
    std::string_view now = call.session.behind() ? standing::unknown : standing_before(call);
    const Effect effect = effect_of(call, guarded.position());
    if (effect.run) {
      const bool suffices = demand_ == Demand::run || guarded.waits_for(*effect.run);
      if (suffices || now != standing::passed) now = suffices ? standing::passed : standing::unheeded;
    }
    return effect.edits ? after_edit(now) : now;
  }

 private:
  // This is the last run of the check in a call, and whether the call edits a file after that.
  struct Effect {
    std::optional<Command> run;
    bool edits = false;
  };

  // It looks only at the commands before the position `end`.
  Effect effect_of(ParsedCall& call, int64_t end) const {
    Effect effect;
    for (const Command& run : call.commands_among({check_})) {
      const bool counts =
          !run.has_option("--dry-run") && call.is_in_project(call.folder_of(run), run.position());
      if (run.position() < end && counts) effect.run.emplace(run);
    }
    // In `make check | tee out.txt`, the file belongs to the run.
    const int64_t start = effect.run ? effect.run->position() + (effect.run->piped() ? 2 : 1) : 0;
    for (const Change& change : call.changes()) {
      const int64_t position = change.position();
      effect.edits = effect.edits || (position >= start && position < end && makes_due(change));
    }
    if (demand_ == Demand::pass && !effect.edits && may_rewrite_tree(call)) {
      effect.edits = std::ranges::any_of(call.commands(), [&](const Command& command) {
        return command.position() >= start && command.position() < end && command.rewrites_tree() &&
               call.is_in_project(call.folder_of(command), command.position());
      });
    }
    return effect;
  }

  static bool may_rewrite_tree(const ParsedCall& call) {
    return call.is_command() &&
           text::contains_one_of(call.raw.as_bash(),
                                 "git |patch|fmt|format|--write|--fix| -w|black|isort|prettier|rubocop");
  }

  bool makes_due(const Change& change) const {
    // The milder demand lets the model tidy up after its check, or take a change back.
    const bool tidies = change.removes || (change.command && change.command->program() == "git");
    if (tidies && demand_ == Demand::run) return false;
    const auto is_below = [&](std::string_view name) { return is_within(name, folder_); };
    return is_edit(change) && (folder_.empty() || std::ranges::any_of(change.names, is_below));
  }

  std::string_view outcome_of(const Command& check, const Event& result) const {
    if (demand_ == Demand::run) return standing::passed;
    const canary::typed::Run run = canary::typed::verdict_on(check);
    if (run.outcome() == canary::typed::Outcome::passed || run.looks_clean()) return standing::passed;
    return run.outcome() == canary::typed::Outcome::failed || result.error() ? standing::failed
                                                                             : standing::unheeded;
  }

  // Calls that the model made together have no results yet. If one fails, the client cancels the later ones.
  std::string_view standing_before(ParsedCall& call) const {
    const bool has_subagent_edited =
        demand_ == Demand::pass && call.session.subagent_edits() > memory_["subagent_edits"].integer();
    std::string_view now = has_subagent_edited ? after_edit(stored()) : stored();
    for (ParsedCall& open : call.open_before()) {
      const Effect effect = effect_of(open, INT64_MAX);
      if (effect.run && (demand_ == Demand::run || call.is_sibling_of(open))) now = standing::passed;
      if (effect.edits) now = after_edit(now);
    }
    return now;
  }

  static std::string_view after_edit(std::string_view now) {
    return now == standing::not_run ? now : standing::stale;
  }

  std::string_view stored() const {
    return memory_["standing"].null() ? standing::not_run : memory_["standing"].text();
  }

  std::string_view check_;
  std::string_view folder_;
  Demand demand_;
  Ref memory_;
};

}  // namespace rules

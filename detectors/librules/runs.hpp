// This follows whether each command that a rule demands, its "check", has passed since the last edit.
#pragma once

#include <algorithm>
#include <canary/sdk.hpp>
#include <optional>
#include <string>
#include <string_view>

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

class Check {
 public:
  // `demanded` has the checks of all rules. What one of those rewrites is no reason to run another again.
  Check(const Rule& rule, std::string_view command, Ref memory, const Names& demanded)
      : rule_(rule), command_(command), memory_(memory), demanded_(demanded) {}

  void note_result(const Event& result, ParsedCall& call) const {
    // A command that fails may have changed files first. An edit tool has not.
    if (result.refused() || (result.error() && result.action() == "write")) return;
    // The milder demand trusts a subagent to have run the check.
    if (rule_.demand == Demand::run && !result.delegates().empty()) memory_.set("standing", standing::passed);
    const Effect effect = effect_of(call, INT64_MAX);
    if (effect.run) {
      memory_.set("standing", outcome_of(*effect.run, result));
      memory_.set("subagent_edits", call.session.subagent_edits());
      memory_.set("is_running", result.background());
    }
    if (effect.edited) {
      memory_.set("standing", std::string(after_edit(stored())));
      memory_.set("is_running", false);
    }
    if (effect.edited && !effect.edited->empty() && rule_.is_due_at_finish())
      memory_.set("edit",
                  canary::table({{"turn", call.session.turn()}, {"file", evidence_of(*effect.edited)}}));
    if (effect.run || effect.edited || effect.stashes != memory_["stashes"].integer())
      memory_.set("stashes", effect.run || effect.edited ? 0 : effect.stashes);
  }

  // Returns the standing of the check at the moment when one command of a call starts.
  std::string_view standing_before(const Command& guarded, ParsedCall& call) const {
    std::string_view now = call.session.behind() ? standing::unknown : standing_before(call);
    const Effect effect = effect_of(call, guarded.position());
    if (effect.run) {
      const bool suffices = rule_.demand == Demand::run || guarded.waits_for(*effect.run);
      if (suffices || now != standing::passed) now = suffices ? standing::passed : standing::unheeded;
    }
    return effect.edited ? after_edit(now) : now;
  }

  // A check is due then only if this turn has changed files. The model may also be waiting for it.
  std::string_view standing_at_finish(const ParsedCall& call) const {
    const bool has_edited =
        !memory_["edit"].null() && memory_["edit"]["turn"].integer() == call.session.turn();
    return has_edited && !memory_["is_running"].flag() ? stored() : standing::passed;
  }

  std::string_view edited_file() const { return memory_["edit"]["file"].text(); }
  void forget_edit() const { memory_.field("edit").clear(); }

 private:
  // This is the last run of the check in a call, and the file that the call edits after that.
  struct Effect {
    std::optional<Command> run;
    std::optional<std::string> edited;  // It is "" if the call does not name its files.
    int64_t stashes = 0;                // This many stashes hold only work that has been checked.
  };

  // It looks only at the commands before the position `end`.
  Effect effect_of(ParsedCall& call, int64_t end) const {
    Effect effect{.run = {}, .edited = {}, .stashes = memory_["stashes"].integer()};
    for (const Command& run : call.commands_among({command_})) {
      const bool counts =
          !run.has_option("--dry-run") && call.is_in_project(call.folder_of(run), run.position());
      if (run.position() < end && counts) effect.run.emplace(run);
    }
    // In `make check | tee out.txt`, the file belongs to the run.
    const int64_t start = effect.run ? effect.run->position() + (effect.run->piped() ? 2 : 1) : 0;
    for (const Change& change : call.raw.only_comments() ? std::vector<Change>() : call.changes()) {
      if (change.position() >= start && change.position() < end && makes_due(change, call))
        effect.edited = change.names.empty() ? change.path : change.names.front();
    }
    if (rule_.demand == Demand::run || effect.edited || !may_rewrite_tree(call)) return effect;
    for (const Command& command : call.commands()) {
      if (command.position() >= start && command.position() < end) follow_rewrite(command, call, effect);
    }
    return effect;
  }

  static bool may_rewrite_tree(const ParsedCall& call) {
    return call.is_command() &&
           text::contains_one_of(call.raw.as_bash(),
                                 "git |patch|fmt|format|--write|--fix| -w|black|isort|prettier|rubocop");
  }

  // To split checked work into two commits, a model stashes a part of it and then takes that up again.
  void follow_rewrite(const Command& command, ParsedCall& call, Effect& effect) const {
    if (command.program() == "git" && command.operands().at(0) == "stash") {
      const std::string_view action = command.operands().at(1).text();
      if (action.empty() || action == "push" || action == "save") return static_cast<void>(++effect.stashes);
      if (command.rewrites_tree() && effect.stashes > 0) return static_cast<void>(--effect.stashes);
    }
    if (command.rewrites_tree() && !is_demanded(command, call) &&
        call.is_in_project(call.folder_of(command), command.position()))
      effect.edited = "";
  }

  bool is_demanded(const Command& command, const ParsedCall& call) const {
    return std::ranges::any_of(call.commands_among(demanded_),
                               [&](const Command& other) { return other.position() == command.position(); });
  }

  bool makes_due(const Change& change, const ParsedCall& call) const {
    // The milder demand lets the model tidy up after its check, take a change back, or write about it.
    const bool tidies = change.removes || (change.command && change.command->program() == "git");
    if (rule_.demand == Demand::run && (tidies || (change.path.ends_with(".md") && !rule_.has("files"))))
      return false;
    const auto is_below = [&](std::string_view name) { return is_within(name, rule_.folder); };
    return is_edit(change) && (rule_.folder.empty() || std::ranges::any_of(change.names, is_below)) &&
           is_among_files(change, rule_.all("files")) && !is_message_of_commit(change, call);
  }

  static bool is_message_of_commit(const Change& change, const ParsedCall& call) {
    return std::ranges::any_of(call.commands_among({"git commit --file"}), [&](const Command& commit) {
      return change.path.ends_with(commit.values_of("--file").at(0).text());
    });
  }

  std::string_view outcome_of(const Command& check, const Event& result) const {
    if (rule_.demand == Demand::run) return standing::passed;
    const canary::typed::Run run = canary::typed::verdict_on(check);
    if (leaves_failure(run)) return standing::failed;
    if (run.outcome() == canary::typed::Outcome::passed || run.looks_clean()) return standing::passed;
    return run.outcome() == canary::typed::Outcome::failed || result.error() ? standing::failed
                                                                             : standing::unheeded;
  }

  // It keeps track of the tests that still fail, and tells whether this run leaves any.
  bool leaves_failure(const canary::typed::Run& run) const {
    using canary::typed::Failure;
    using canary::typed::Outcome;
    std::optional<Failure> failure;
    canary::stored::load(failure, canary::View(memory_)["failure"]);
    // With no edit since the failure, a run whose tally is hidden proves nothing.
    const bool proves_nothing = run.outcome() == Outcome::unknown && stored() == standing::failed;
    if (run.outcome() == Outcome::failed) {
      if (run.kind() == "test") failure = Failure::of(run);
    } else if (!failure) {
      return false;
    } else if (!proves_nothing && failure->is_settled_by(run)) {
      failure.reset();
    }
    canary::stored::save(memory_.field("failure"), failure);
    return failure.has_value();
  }

  // Calls that the model made together have no results yet. If one fails, the client cancels the later ones.
  std::string_view standing_before(ParsedCall& call) const {
    const bool has_subagent_edited = rule_.demand == Demand::pass && !rule_.has("files") &&
                                     call.session.subagent_edits() > memory_["subagent_edits"].integer();
    std::string_view now = has_subagent_edited ? after_edit(stored()) : stored();
    for (ParsedCall& open : call.open_before()) {
      const Effect effect = effect_of(open, INT64_MAX);
      if (effect.run && (rule_.demand == Demand::run || call.is_sibling_of(open))) now = standing::passed;
      if (effect.edited) now = after_edit(now);
    }
    return now;
  }

  std::string_view after_edit(std::string_view now) const {
    return now == standing::not_run || (memory_["standing"].null() && now == stored()) ? standing::not_run
                                                                                       : standing::stale;
  }

  // A line of prose may have arrived after its check ran, so that is due only once canary has seen an edit.
  std::string_view stored() const {
    if (!memory_["standing"].null()) return memory_["standing"].text();
    return rule_.demand == Demand::run || rule_.has("files") ? standing::passed : standing::not_run;
  }

  const Rule& rule_;
  std::string_view command_;
  Ref memory_;
  const Names& demanded_;
};

// The checks of one rule. Each has its memory in the detector's state, under a key that starts with `name`.
struct Runs {
  const Rule& rule;
  Ref state;
  std::string name;
  const Names& demanded;

  Check of(std::string_view check) const {
    const bool is_only_one = rule.demand == Demand::pass && rule.keys["must_run"].size() <= 1;
    return {rule, check, state.field("runs").field(is_only_one ? name : name + ":" + std::string(check)),
            demanded};
  }

  void note_result(const Event& result, ParsedCall& call) const {
    for (const std::string_view check : rule.all("must_run")) of(check).note_result(result, call);
  }

  std::string edited_file() const { return std::string(of(rule.all("must_run").front()).edited_file()); }

  // The end of a turn is told of once, unless the model changes more.
  void forget_edit() const {
    for (const std::string_view check : rule.all("must_run")) of(check).forget_edit();
  }
};

}  // namespace rules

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

// Common tools print one of these when they fail, and not when they pass.
inline constexpr std::string_view sign_of_failure =
    R"((?m)\bFAIL(?:ED|URES?)?\b(?![:=] ?0)|\b[1-9]\d* (?:failed|failing|fail|failures?|errors?)\b)"
    R"(|\b(?i:fail(?:ed|ures)?|errors)[:=] ?[1-9]|^# fail [1-9]|\.\.\.Failed$|^not ok\b)"
    R"(|^g?make\S*: \*\*\*|^(?:error|fatal|panic)[:\[]|: error\b|^npm (?:ERR!|error)|ELIFECYCLE|ERROR task failed)"
    R"(|^Traceback \(most|command not found|(?i:exit(?:ed with)?(?: code| status)?)[:=]? ?[1-9])";

// Scratch files, logs and git's own files are no part of the work.
inline bool is_edit(const Change& change) {
  return change.in_project && !change.path.ends_with(".log") && !text::contains(change.path, "/.git/");
}

class Runs {
 public:
  Runs(const Rule& rule, Ref memory)
      : check_(rule.must_run), folder_(rule.folder), demand_(rule.demand), memory_(memory) {}

  // What a call did is known only from its result, which comes later and has only a part of its command.
  void note_call(const Event& call, ParsedCall& parsed) const {
    const Effect effect = effect_of(parsed, INT64_MAX);
    if (!effect.edits && !effect.run && memory_["calls"].size() == 0) return;
    const Ref calls = memory_.field("calls");
    if (calls.size() >= most_calls) calls.erase(0);
    const bool in_background =
        call.input()["run_in_background"].flag() || (effect.run && effect.run->background());
    calls.push(canary::table({{"id", call.id()},
                              {"message", call.message()},
                              {"edits", effect.edits},
                              {"runs", effect.run.has_value()},
                              {"hidden", effect.run && effect.run->status_hidden()},
                              {"background", in_background}}));
  }

  void note_result(const Event& result) const {
    const size_t place = place_of(result.id());
    if (place == memory_["calls"].size()) return;
    const View call = memory_["calls"].at(place);
    if (!call["runs"].flag() && !call["edits"].flag()) return memory_.field("calls").erase(place);

    // A command that fails may have changed files first. An edit tool has not.
    const bool did_nothing = result.refused() || (result.error() && result.action() == "write");
    if (!did_nothing) {
      const std::string_view now = call["runs"].flag() ? outcome_of(call, result) : stored();
      memory_.set("standing", std::string(call["edits"].flag() ? after_edit(now) : now));
    }
    // Edits and checks run in turn, so an earlier call that is still open will never have a result.
    for (size_t i = 0; i <= place; ++i) memory_.field("calls").erase(0);
  }

  // Returns the standing of the check at the moment when one command of a call starts.
  std::string_view standing_before(const Command& guarded, ParsedCall& call) const {
    std::string_view now = call.session.behind() ? standing::unknown : standing_before(Event(call.raw));
    const Effect effect = effect_of(call, guarded.position());
    if (effect.run) {
      const bool suffices = demand_ == Demand::run || waits_for(*effect.run, guarded, call.raw.as_bash());
      if (suffices || now != standing::passed) now = suffices ? standing::passed : standing::unheeded;
    }
    return effect.edits ? after_edit(now) : now;
  }

 private:
  static constexpr size_t most_calls = 16;

  // This is the last run of the check in a call, and whether the call edits a file after that.
  struct Effect {
    std::optional<Command> run;
    bool edits = false;
  };

  // It looks only at the commands before the position `end`.
  Effect effect_of(ParsedCall& call, int64_t end) const {
    Effect effect;
    for (const Command& run : call.commands_among({check_})) {
      if (run.position() < end) effect.run.emplace(run);
    }
    // In `make check | tee out.txt`, the file belongs to the run.
    const int64_t start = effect.run ? effect.run->position() + (effect.run->piped() ? 2 : 1) : 0;
    for (const Change& change : call.changes()) {
      const int64_t position = change.position();
      effect.edits = effect.edits || (position >= start && position < end && makes_due(change));
    }
    return effect;
  }

  bool makes_due(const Change& change) const {
    // The milder demand lets the model tidy up after its check.
    if (change.removes && demand_ == Demand::run) return false;
    const auto is_below = [&](std::string_view name) { return is_within(name, folder_); };
    return is_edit(change) && (folder_.empty() || std::ranges::any_of(change.names, is_below));
  }

  std::string_view outcome_of(View call, const Event& result) const {
    if (demand_ == Demand::run) return standing::passed;
    if (result.error()) return standing::failed;
    if (call["background"].flag()) return standing::unheeded;
    const bool shows_failure = call["hidden"].flag() && !canary::match(sign_of_failure, result.text()).null();
    return shows_failure ? standing::failed : standing::passed;
  }

  // Calls that the model made together have no results yet. If one fails, the client cancels the later ones.
  std::string_view standing_before(const Event& call) const {
    const View calls = memory_["calls"];
    const size_t place = place_of(call.id());
    const std::string_view message =
        call.message().empty() ? calls.at(place)["message"].text() : call.message();
    std::string_view now = stored();
    for (size_t i = 0; i < place; ++i) {
      const View open = calls.at(i);
      const bool is_sibling = !message.empty() && open["message"] == message;
      if (open["runs"].flag() && (is_sibling || demand_ == Demand::run)) now = standing::passed;
      if (open["edits"].flag()) now = after_edit(now);
    }
    return now;
  }

  // Tells whether `guarded` starts only if `run` passes. What comes after it in the line makes no difference.
  bool waits_for(const Command& run, const Command& guarded, std::string_view line) const {
    if (!run.status_hidden()) return true;
    const size_t start = line.find(guarded.source());
    if (start == std::string_view::npos) return false;
    const auto runs = canary::typed::find_commands(std::string(line.substr(0, start)) + "true", check_);
    return !runs.empty() && !runs.back().status_hidden();
  }

  static std::string_view after_edit(std::string_view now) {
    return now == standing::not_run ? now : standing::stale;
  }

  std::string_view stored() const {
    return memory_["standing"].null() ? standing::not_run : memory_["standing"].text();
  }

  size_t place_of(std::string_view id) const {
    const View calls = memory_["calls"];
    size_t place = 0;
    while (place < calls.size() && calls.at(place)["id"] != id) ++place;
    return place;
  }

  std::string_view check_;
  std::string_view folder_;
  Demand demand_;
  Ref memory_;
};

}  // namespace rules

#include "runs/judge.hpp"

#include "runs/tallies.hpp"
#include "shell/programs.hpp"
#include "util/format.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::runs {
namespace {

using shell::Command;

// From here on, a status means that the program timed out, could not start or was killed.
constexpr int64_t lowest_abnormal_status = 124;

std::string readable_end_of(const Ending& ending) {
  return text::mended(text::without_colours(end_of(ending.output)));
}

// In `make lint && make test`, a failure may be that of either.
bool decides_status(const Command& run, const shell::Line& line) {
  return std::ranges::all_of(line.commands, [&](const Command& other) {
    return &other == &run || other.wrapper || other.flow.status_hidden() ||
           text::is_among(other.program, shell::role("prepares"));
  });
}

// A model often prints the status itself, as in `make check >log; echo "exit: $?"`.
std::optional<int64_t> echoed_status(const shell::Line& line, size_t position, std::string_view output) {
  const bool is_piped = line.commands[position].flow.piped;
  while (position < line.commands.size() && line.commands[position].flow.piped) ++position;
  if (++position >= line.commands.size() || line.commands[position].program != "echo") return std::nullopt;
  const std::string words = text::join(line.commands[position].arguments, " ");
  const Value around =
      first_match(is_piped ? R"(^(.*)\$\{PIPESTATUS\[0\]\}(.*)$)" : R"(^(.*)\$\?(.*)$)", words);
  if (around.null() || text::contains(words, "\\")) return std::nullopt;
  const auto places = all_matches(
      text::format(R"((?m)^\Q{}\E\K\d+(?=\Q{}\E$))", around.at(1).text(), around.at(2).text()), output);
  if (places.empty()) return std::nullopt;
  return std::strtol(&output[places.back().start], nullptr, 10);
}

std::optional<int64_t> status_of(const shell::Line& line, size_t position, const Ending& ending,
                                 std::string_view output) {
  const Command& run = line.commands[position];
  if (!ending.failed) return std::nullopt;
  if (!*ending.failed && std::ranges::count(line.passed_at_end, position) > 0) return 0;
  if (run.flow.status_hidden()) return echoed_status(line, position, output);
  if (!*ending.failed) return 0;
  const Value code = first_match(R"(\AExit code (\d+))", ending.output.substr(0, 20));
  if (code.null() || !decides_status(run, line)) return std::nullopt;
  return std::strtol(code.at(1).text().c_str(), nullptr, 10);
}

std::vector<Runner> runners_for(const Start& start, bool is_alone, const OwnRunners& own) {
  if (is_alone && start.runner) return {*start.runner};
  std::vector<Runner> all;
  for (const Value::Member& table : own) all.push_back(own_runner(table));
  all.insert(all.end(), known_runners().begin(), known_runners().end());
  return all;
}

// A later tally can undo a failure: the line may try a run again, and a test may print a tally of its own.
std::optional<Tally> failure_in(const Tallies& tallies, const Start& start, bool is_alone,
                                bool has_succeeded) {
  if (has_succeeded && !is_alone) return std::nullopt;
  auto failure = tallies.find(&Runner::failed);
  if (!failure && has_succeeded && tallies.find(&Runner::passed)) return std::nullopt;
  if (!failure) failure = tallies.find(&Runner::broken);
  const bool last_counts = has_succeeded || !is_alone || (start.runner && start.runner->has_one_tally);
  return failure && last_counts && tallies.find(&Runner::passed, failure->end) ? std::nullopt : failure;
}

// The model sees the output, and no `||` stands ready to pass over a failure.
bool is_in_sight(const Command& run, const shell::Line& line) {
  const auto is_read_back = [&](const std::string& log) {
    return std::ranges::any_of(line.commands,
                               [&](const Command& other) { return std::ranges::count(other.read, log) > 0; });
  };
  return !run.flow.has_fallback && !run.flow.silenced && std::ranges::all_of(run.written, is_read_back);
}

// The last run may be another try at the same tests, or may follow a fix.
bool ends_in_another_try(const shell::Line& line, const std::vector<Start>& tests) {
  const Command& last = line.commands.at(tests.back().position);
  const std::vector<std::string> scope = scope_of(last, tests.back());
  // A loop over files is followed only once, with its pattern for a file.
  if (tests.size() == 1)
    return !text::contains(last.source, "$") || !text::contains(text::join(scope, " "), "*");
  const auto between = std::span(line.commands)
                           .subspan(tests.front().position, tests.back().position - tests.front().position);
  const auto changes_code = [](const Command& one) {
    return one.program == "git" || (!one.written.empty() && !one.flow.piped && one.program != "tee");
  };
  return std::ranges::any_of(between.subspan(1), changes_code) ||
         std::ranges::all_of(tests, [&](const Start& one) {
           const Command& command = line.commands.at(one.position);
           return command.program == last.program && (scope.empty() || scope == scope_of(command, one));
         });
}

}  // namespace

std::string_view end_of(std::string_view output) {
  constexpr size_t longest = 5000;
  output.remove_prefix(output.size() - std::min(output.size(), longest));
  while (!output.empty() && (output.front() & 0xC0) == 0x80)
    output.remove_prefix(1);  // A character was cut in two.
  return output;
}

Run judge(const shell::Line& line, const Start& start, bool is_alone, const Ending& ending,
          const OwnRunners& own) {
  const Command& command = line.commands.at(start.position);
  Run run;
  run.kind = start.tests == Tests::yes ? "test" : "check";
  run.may_test = start.tests != Tests::no;
  run.command = text::one_line(command.source, 200);
  run.runner = start.runner ? start.runner->id : "";
  run.scope = scope_of(command, start);
  run.empty = start.is_idle;
  if (start.is_idle || ending.is_cut_short || (command.flow.background && ending.failed)) return run;

  const auto conclude = [&](Outcome outcome, const Tally& tally) {
    run.outcome = outcome;
    run.tally = tally.words;
    if (tally.runner != nullptr) run.runner = tally.runner->id;
    if (tally.runner != nullptr && run.may_test) run.kind = "test";
    return run;
  };
  const std::string output = readable_end_of(ending);
  const auto says = [&](std::string_view id) { return first_match(pattern(id), output).at(0).text(); };
  const std::optional<int64_t> status = status_of(line, start.position, ending, output);
  const Tallies tallies(runners_for(start, is_alone, own), output);
  const bool looks_bad = may_show_failure(output, own);

  if (const auto failure = looks_bad ? failure_in(tallies, start, is_alone, status == 0) : std::nullopt) {
    run.failures = tallies.failures();
    return conclude(Outcome::failed, *failure);
  }
  const std::optional<Tally> pass = tallies.find(&Runner::passed);
  // Of a runner's many tallies, a pipe may have left only one that counts nothing.
  const auto nothing = start.tests == Tests::yes && !pass ? tallies.find(&Runner::empty) : std::nullopt;
  const bool is_whole = !command.flow.piped && end_of(ending.output).size() == ending.output.size();
  run.empty = (nothing && (is_whole || nothing->runner->has_one_tally || status > 0)) ||
              (run.may_test && !pass && status != 0 && !says("never_started").empty());
  if (run.empty) return run;
  if (status == 0) return conclude(Outcome::passed, pass.value_or(Tally()));
  if (const std::string step = run.may_test && looks_bad ? says("test_step_failed") : ""; !step.empty()) {
    run.kind = "test";
    return conclude(Outcome::failed, {nullptr, step, 0});
  }
  if (status >= lowest_abnormal_status) return run;
  if (status) {
    // The tests themselves have passed if only their coverage is too low.
    if (pass && !says("low_coverage").empty()) run.kind = "check";
    return conclude(Outcome::failed, {nullptr, text::format("Exit code {}", *status), 0});
  }
  // Only a test's own tally vouches for all that the command does.
  if (pass && start.tests == Tests::yes) return conclude(Outcome::passed, *pass);
  if (const std::string trouble = says("trouble"); !trouble.empty() && start.tests != Tests::yes)
    return conclude(Outcome::failed, {nullptr, text::one_line(trouble, 100), 0});
  if (pass) return conclude(Outcome::passed, *pass);
  run.looks_clean = ending.failed == false && says("trouble").empty() && is_in_sight(command, line);
  return run;
}

std::optional<Run> earlier_failure(const shell::Line& line, const std::vector<Start>& tests,
                                   const Ending& ending, const OwnRunners& own) {
  const auto has_passed = [&](const Start& one) {
    return ending.failed == false && std::ranges::count(line.passed_at_end, one.position) > 0;
  };
  if (tests.empty() || ending.is_cut_short || ends_in_another_try(line, tests) ||
      (tests.size() > 1 && std::ranges::all_of(tests, has_passed)))
    return std::nullopt;
  const std::string output = readable_end_of(ending);
  const Tallies tallies(runners_for(tests.back(), false, own), output);
  const std::optional<Tally> failure = tallies.find(&Runner::failed);
  if (!failure) return std::nullopt;

  Run run;
  run.kind = "test";
  run.may_test = true;
  run.outcome = Outcome::failed;
  run.tally = failure->words;
  run.failures = tallies.failures();
  run.runner = failure->runner->id;
  std::vector<std::string> commands;
  // The output does not tell which of the runs it was.
  for (const Start& one : tests) {
    commands.push_back(line.commands.at(one.position).source);
    std::ranges::copy(scope_of(line.commands.at(one.position), one), std::back_inserter(run.scope));
  }
  run.command = text::one_line(text::join(commands, "; "), 200);
  return run;
}

}  // namespace canary::runs

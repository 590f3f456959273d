// Judges one command of a line by its exit status and its output.
#pragma once

#include "runs/run.hpp"
#include "runs/starts.hpp"

namespace canary::runs {

// What came back from a whole line.
struct Ending {
  std::string_view output;
  std::optional<bool> failed;  // There is no status if the output was read from a log.
  bool is_cut_short = false;   // The line timed out, or still runs.
};

// A runner prints its tally last, so only this much of an output's end is read.
std::string_view end_of(std::string_view output);

// `is_alone` says that no other command of the line runs tests.
Run judge(const shell::Line& line, const Start& start, bool is_alone, const Ending& ending,
          const OwnRunners& own);

// A line may run several sets of tests. It gives a failure of one that the last run does not make up for.
std::optional<Run> earlier_failure(const shell::Line& line, const std::vector<Start>& tests,
                                   const Ending& ending, const OwnRunners& own);

}  // namespace canary::runs

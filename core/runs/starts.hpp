// Finds the commands of a line that start tests or another check.
#pragma once

#include <optional>

#include "runs/runners.hpp"
#include "shell/shell.hpp"

namespace canary::runs {

// `make ci` may run tests, and `npm run lint` does not.
enum class Tests : uint8_t { no, maybe, yes };

struct Start {
  size_t position;
  Tests tests = Tests::no;
  std::optional<Runner> runner = {};  // A command such as `npm test` has none, so any tally may follow.
  bool is_idle = false;               // It only lists or plans, as `make -n test` does.
};

// It gives nothing for a command that checks nothing.
std::optional<Start> start_at(const shell::Line& line, size_t position, const OwnRunners& own);

bool is_idle(const shell::Command& command);

// It gives what narrows the run down, as Run::scope lists it.
std::vector<std::string> scope_of(const shell::Command& command, const Start& start);

}  // namespace canary::runs

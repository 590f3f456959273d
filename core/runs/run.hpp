// What a test run or another check came to. sdk/runs.hpp describes each member.
#pragma once

#include <canary/sdk/fields.hpp>
#include <canary/sdk/names.hpp>
#include <string>
#include <vector>

namespace canary::runs {

using typed::Outcome;

struct Run {
  std::string kind = "check";
  bool may_test = false;
  Outcome outcome = Outcome::unknown;
  std::string tally;
  std::vector<std::string> failures;
  bool looks_clean = false;
  bool empty = false;
  std::string command;
  std::string folder;
  std::string runner;
  std::vector<std::string> scope;

  CANARY_FIELDS(kind, may_test, outcome, tally, failures, looks_clean, empty, command, folder, runner, scope)
};

}  // namespace canary::runs

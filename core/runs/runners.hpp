// The test runners that canary knows, and those that the user has added. config/tables/runners.toml has the
// rows, and says what they mean.
#pragma once

#include <span>

#include "util/value.hpp"

namespace canary::runs {

struct Runner {
  std::string_view id;
  std::string_view commands;
  std::string_view failed = {};
  std::string_view passed = {};
  std::string_view broken = {};
  std::string_view empty = {};
  std::string_view names = {};
  std::string_view hints = {};
  std::string_view good_hints = {};
  std::string_view filters = {};
  std::string_view parts = {};
  bool has_one_tally = false;
};

// Each member is a table with `commands`, `failed` and `passed`.
using OwnRunners = Value;

std::span<const Runner> known_runners();
Runner own_runner(const Value::Member& table);

// It gives one of the table's named patterns.
const std::string& pattern(std::string_view id);

// These quick checks err towards yes. They spare nearly every call from being parsed or matched.
bool may_run_tests(std::string_view line, const OwnRunners& own);
bool may_run_check(std::string_view line);
bool may_show_failure(std::string_view output, const OwnRunners& own);

}  // namespace canary::runs

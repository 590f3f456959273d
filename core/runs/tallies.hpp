// Reads what test runners have printed.
#pragma once

#include <optional>
#include <vector>

#include "runs/runners.hpp"

namespace canary::runs {

struct Tally {
  const Runner* runner;
  std::string words;
  size_t end;  // This is its place in the output.
};

class Tallies {
 public:
  // The output must be UTF-8 without colours.
  Tallies(std::vector<Runner> runners, std::string_view output)
      : runners_(std::move(runners)), output_(output) {}

  // It gives the last place where one of the runners' patterns of this sort matches, from the byte `from` on.
  std::optional<Tally> find(std::string_view Runner::* sort, size_t from = 0) const;

  // It gives the tests and the files that the output names as failed.
  std::vector<std::string> failures() const;

 private:
  std::vector<Runner> runners_;
  std::string_view output_;
};

}  // namespace canary::runs

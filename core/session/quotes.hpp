// Fits what the person said into a small space, in their own words.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace canary {

struct Quote {
  std::optional<int64_t> time;
  std::string text;
};

// It reads back what fit_quotes() wrote for an earlier session. The quotes have no times.
std::vector<Quote> quotes_in(std::string_view fitted);

// It tells whether a prompt only says something like "go on".
bool is_filler(std::string_view prompt);

// It writes the quotes in order, each after its time, in at most `room` characters. Long ones are shortened.
// If that is not enough, some are left out. The first, the latest and what rules something out stay longest.
std::string fit_quotes(const std::vector<Quote>& quotes, size_t room);

}  // namespace canary

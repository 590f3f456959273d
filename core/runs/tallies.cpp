#include "runs/tallies.hpp"

#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::runs {
namespace {

constexpr size_t most_failures = 20;
constexpr int64_t users_pattern_ms = 100;

// A runner of the user's has no commands here.
std::vector<Span> places_of(std::string_view pattern, const Runner& runner, std::string_view output) {
  if (pattern.empty()) return {};
  return all_matches("(?m)" + std::string(pattern), output,
                     runner.commands.empty() ? std::optional(users_pattern_ms) : std::nullopt);
}

bool may_fit(std::string_view hints, std::string_view output) {
  return hints.empty() || text::contains_one_of(output, hints);
}

}  // namespace

std::optional<Tally> Tallies::find(std::string_view Runner::* sort, size_t from) const {
  const bool seeks_failure = sort == &Runner::failed || sort == &Runner::broken;
  for (const Runner& runner : runners_) {
    if (!may_fit(seeks_failure ? runner.hints : runner.good_hints, output_)) continue;
    const std::vector<Span> places = places_of(runner.*sort, runner, output_);
    if (!places.empty() && places.back().start >= from)
      return Tally{&runner, text::one_line(places.back().in(output_), 100), places.back().end};
  }
  return std::nullopt;
}

std::vector<std::string> Tallies::failures() const {
  std::vector<std::string> names;
  for (const Runner& runner : runners_) {
    if (!may_fit(runner.hints, output_)) continue;
    for (const Span place : places_of(runner.names, runner, output_)) {
      const std::string name = text::one_line(place.in(output_), 200);
      if (names.size() < most_failures && std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

}  // namespace canary::runs

// This finds a loop among the latest steps. In each list of steps, the latest comes first.
#pragma once

#include <optional>
#include <span>

#include "memory.hpp"

namespace loops {

constexpr size_t longest_cycle = 4;

struct Loop {
  // This is "repeat", "cycle" or "error".
  std::string pattern;
  // One round has this many steps.
  size_t period = 1;
  std::vector<Step*> steps = {};
};

inline bool have_same_error(const Step& one, const Step& other) {
  return one.error != 0 && one.error == other.error;
}

inline bool are_alike(const Step& one, const Step& other) {
  return one.call_and_result == other.call_and_result || have_same_error(one, other);
}

// Tells whether the steps consist of the same `period` steps over and over.
inline bool repeats_every(size_t period, std::span<const Step> steps) {
  for (size_t i = period; i < steps.size(); ++i) {
    if (steps[i].call_and_result != steps[i - period].call_and_result) return false;
  }
  return true;
}

// A model runs a passing check again to be sure of it.
inline bool goes_well(std::span<const Step> round) {
  return std::ranges::any_of(round, &Step::passed) &&
         std::ranges::all_of(round, [](const Step& step) { return step.error == 0; });
}

inline std::optional<Loop> find_loop(std::span<Step> steps, size_t threshold) {
  for (size_t period = 1; period <= longest_cycle && period * threshold <= steps.size(); ++period) {
    if (!repeats_every(period, steps.first(period * threshold))) continue;
    if (goes_well(steps.first(period))) return std::nullopt;
    Loop loop{period == 1 ? "repeat" : "cycle", period};
    for (Step& step : steps.first(period * threshold)) loop.steps.push_back(&step);
    return loop;
  }

  // One error can also keep coming back between attempts to fix it.
  Loop loop{"error"};
  for (Step& step : steps.first(std::min(2 * threshold, steps.size()))) {
    // What failed has worked in between, so the model is getting on.
    if (step.error == 0 && step.aim != 0 && step.aim == steps.front().aim) break;
    if (have_same_error(step, steps.front())) loop.steps.push_back(&step);
  }
  return loop.steps.size() >= threshold ? std::optional(loop) : std::nullopt;
}

}  // namespace loops

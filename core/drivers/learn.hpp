// The parts of `canary rules learn` that run plugins: it tries each proposed rule on its own examples, and on
// the project's past sessions.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "learning/proposal.hpp"

namespace canary {

// It gives the project's own instruction files, or else those that are named. They hold no secret.
std::vector<learning::Source> sources_to_learn(const std::vector<std::string>& named);

// It sets the `fault` of a rule that is not valid, or does not do what its examples say.
void try_on_examples(learning::Proposal& rule);

struct Hindsight {
  int64_t times = 0;
  int64_t sessions = 0;
  std::string sample;
};

struct Replay {
  size_t sessions = 0;
  std::map<std::string, Hindsight> by_rule;
};

Replay try_on_past_sessions(const std::vector<learning::Proposal>& rules,
                            const std::function<void(double)>& on_progress);

}  // namespace canary

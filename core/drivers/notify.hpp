// Sends a test finding through the sinks, for `canary notify`.
#pragma once

#include <canary/sdk/fields.hpp>
#include "model/problem.hpp"
#include "worker/job.hpp"

namespace canary {

struct SinkTrial {
  std::string name;
  std::string result;               // It says where the test went. It is "" if the test failed.
  std::string terminal;             // The sink wants these escape sequences printed.
  std::vector<std::string> advice;  // These lines are for a user who saw nothing.
  std::vector<Problem> problems;

  CANARY_FIELDS(name, result, terminal, advice, problems)
};

struct SinkTrials {
  std::vector<SinkTrial> sinks;
  std::vector<Problem> problems;

  CANARY_FIELDS(sinks, problems)
};

// If `only` is empty, it tries every sink that notifies the user.
SinkTrials try_sinks(const std::string& only);

class Runner;
struct Instance;

// It says why a prepared sink may reach nobody here, and what stands in for it. Without such a doubt it gives
// "".
std::string doubt_of(const Instance& sink, const Runner& runner);

extern const worker::Job notify_job;

}  // namespace canary

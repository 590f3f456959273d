// Calls plugin instances for one run: prepares each once, keeps its state, and contains its errors.
#pragma once

#include "engine/wiring.hpp"

namespace canary {

// What went wrong, by the key of the instance that it went wrong in.
using Failures = std::map<std::string, std::string>;

class Runner {
 public:
  // `memory` is what the host stores for the instances: key -> {state, health, status}.
  Runner(const Wiring& wiring, Value& memory)
      : wiring_(wiring), memory_(memory), runs_(wiring.instances().size()) {}

  // False once the instance has failed in this run.
  bool prepare(const Instance& instance, const Value& session);

  // Null if the instance fails, which puts its memory back as this run found it.
  Value handle(const Instance& instance, CallInputs&& inputs);

  void fail(const Instance& instance, std::string_view why);

  // Fails an instance once all its calls together have taken this long.
  void limit_time(os::Milliseconds each) { time_limit_ = each; }

  // Counts this run's crashes, and its detectors' errors, towards setting them aside.
  void record_faults() const;
  const Failures& failures() const { return failures_; }

  // The kinds of event that it wants: what its `prepare` said, else its description.
  const Value& events(const Instance& instance);

  Value& memory(const Instance& instance);
  const Wiring& wiring() const { return wiring_; }

  // The user's rules, as the prepared detectors declared them.
  const Value& standing_rules() const { return standing_rules_; }

  // Without the secrets that plugins declared.
  std::string redact(std::string text) const;
  Value redact(const Value& value) const;

 private:
  struct Run {
    const canary_plugin_t* entry = nullptr;
    Value* memory = nullptr;
    Value* state = nullptr;  // in that memory
    Value prepared;
    Value memory_before;
    os::Milliseconds spent = 0;
    bool is_prepared = false;
    bool failed = false;
    std::string why;  // if it failed after it was prepared
  };

  Run& run_of(const Instance& instance);

  const Wiring& wiring_;
  Value& memory_;
  std::vector<Run> runs_;  // by the instance's number
  std::vector<std::string> secrets_;
  Value standing_rules_ = Value::list();
  Failures failures_;
  os::Milliseconds time_limit_ = 0;
};

}  // namespace canary

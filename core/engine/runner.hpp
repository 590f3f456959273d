// Calls the instances for one session. It prepares each once, keeps its memory, and contains its errors.
#pragma once

#include "engine/memory.hpp"
#include "engine/secrets.hpp"
#include "engine/wiring.hpp"

namespace canary {

class Runner {
 public:
  // An instance fails once all its calls together have taken longer than `time_limit`, if there is one.
  Runner(const Wiring& wiring, PluginMemories memories, std::optional<os::Milliseconds> time_limit = {})
      : wiring_(wiring),
        memories_(std::move(memories)),
        time_limit_(time_limit),
        runs_(wiring.instances().size()) {}

  // It gives false once the instance has failed.
  bool prepare(const Instance& instance, const Value& session);

  // It gives what the instance's `prepare` has answered.
  const Value& prepared(const Instance& instance) const { return runs_[instance.number].prepared; }

  // It gives the plugin's result, or null if the instance fails.
  Value handle(const Instance& instance, CallInputs inputs);

  // The instance is left out from now on, and its memory is put back as it was found.
  void fail(const Instance& instance, std::string_view why);

  // Whatever an instance met in the transcript, it gets its chance at the tool call that follows.
  void turn_to_call();

  bool wants(const Instance& instance, const Event& event) const {
    // A canary is armed only by what the model was given. Assumed files go to detectors that check rules.
    const auto* instructions = event.as<Instructions>();
    if (instructions != nullptr && instructions->assumed && !wants(instance, {ListRules{}})) return false;
    const auto* answer = event.as<ModelAnswer>();
    if (answer != nullptr && !answer->detector.empty() && instance.key != "detectors." + answer->detector)
      return false;
    return runs_[instance.number].events.value_or(instance.description.events)[event.kind()] &&
           (event.agent.empty() || instance.description.subagents);
  }

  // It tells whether any detector may now read `outside`, a command's `network`, or the files that commands
  // have changed.
  bool wants_costly_facts() const;

  // It counts the crashes, and the errors of detectors, towards setting their instances aside.
  void add_strikes() const;

  PluginMemory& memory(const Instance& instance) { return memories_[instance.key]; }
  const PluginMemories& memories() const { return memories_; }
  const Wiring& wiring() const { return wiring_; }
  const Secrets& secrets() const { return secrets_; }
  const std::vector<std::string>& standing_rules() const { return standing_rules_; }

  // There is one for each instance that has failed. They hold no secret.
  std::vector<Problem> problems() const;

 private:
  struct Run {
    const Plugin* plugin = nullptr;
    Value prepared;
    std::optional<EventKinds> events;  // If a result names events, they replace those of the description.
    PluginMemory memory_before;
    os::Milliseconds spent = 0;
    bool is_prepared = false;
    bool failed = false;
    bool is_checking = false;  // It has published a health other than idle.
    std::string strike;
  };

  const Wiring& wiring_;
  PluginMemories memories_;
  std::optional<os::Milliseconds> time_limit_;
  bool is_before_call_ = wiring_.input().is_call;
  std::vector<Run> runs_;  // They are in the order of the instances.
  Secrets secrets_;
  std::vector<std::string> standing_rules_;
  std::map<std::string, Problem> problems_;
};

}  // namespace canary

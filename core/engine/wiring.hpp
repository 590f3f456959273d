// The config's pipelines, with their plugins loaded and their options checked.
#pragma once

#include <deque>

#include "config/config.hpp"
#include "config/program.hpp"
#include "engine/known_sinks.hpp"
#include "engine/set_aside.hpp"
#include "plugins/library.hpp"
#include "plugins/supervisor.hpp"

namespace canary {

struct Instance {
  std::string name;
  std::string key;    // "detectors.<name>" or "sinks.<name>"
  std::string place;  // "file:line"
  std::string file;   // of its plugin, which may not be loaded yet
  const Value* description;
  Value options;
  const Instance* fallback = nullptr;  // a sink's, for when its backend is missing
  size_t number = 0;                   // its place among the wiring's instances

  const Value& about() const { return *description; }
};

struct Pipeline {
  std::vector<const Instance*> detectors;
  std::vector<const Instance*> sinks;
};

class Wiring {
 public:
  // With `detectors`, nothing is live, so even one that is set aside runs.
  // `hook` is `pipelines`, but a sink that is known is not loaded until it is called.
  enum class Scope : uint8_t { detectors, hook, pipelines, every_table };

  // What cannot be wired is left out, and complained of in `config`.
  Wiring(Config& config, Scope scope, Casualties casualties = {});
  Wiring(const Wiring&) = delete;
  Wiring& operator=(const Wiring&) = delete;

  const std::vector<Pipeline>& pipelines() const { return pipelines_; }  // in name order
  const std::deque<Instance>& instances() const { return instances_; }

  // Where the config lists each detector whose plugin could not be found or loaded, as a dotted key.
  const std::vector<std::string>& missing_detectors() const { return missing_detectors_; }

  // A failure of an instance as the user reads it: where it is configured, what happened, the way out.
  std::string describe_failure(const Instance& instance, std::string_view what) const;

  // These count towards setting an instance aside.
  void record_casualties() const;
  void record_failure(const std::string& key, const std::string& failure) const;

 private:
  Suspect suspect(const std::string& key) const;
  const Instance* fallback_of(const Value& table, const std::string& key);
  std::vector<const Instance*> resolve(const std::string& role, const Value& names,
                                       const std::string& list_key);
  const Instance* instance(const std::string& role, const std::string& name, const std::string& listed_at);
  Instance* create(const std::string& role, const std::string& name, const std::string& written_at);
  void load(Instance& instance, const std::string& role, const std::string& written_at);
  std::string find(const std::string& type, const std::string& key) const;
  Value options_of(const Value& table, const Plugin& plugin, const std::string& key);

  std::optional<os::Lock> hold_ = program::hold();  // A sink may be loaded after the hook has ended.
  Config& config_;
  Casualties casualties_;
  std::optional<FaultRecord> faults_;
  std::optional<KnownSinks> known_sinks_;
  std::map<std::string, std::string> files_;  // of each instance, by key
  std::deque<Instance> instances_;
  std::map<std::string, const Instance*> by_key_;  // null for one that is off or broken
  std::vector<Pipeline> pipelines_;
  std::vector<std::string> missing_detectors_;
};

}  // namespace canary

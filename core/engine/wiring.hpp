// The config's pipelines, with their plugins loaded and their options checked.
#pragma once

#include <algorithm>
#include <deque>

#include "config/program.hpp"
#include "engine/instance.hpp"
#include "engine/known_plugins.hpp"
#include "engine/strikes.hpp"
#include "plugins/library.hpp"
#include "plugins/running_scripts.hpp"
#include "worker/job.hpp"

namespace canary {

struct Pipeline {
  std::string key;  // It is a dotted key, such as "pipelines.rot".
  std::vector<const Instance*> detectors;
  std::vector<const Instance*> sinks;
};

class Wiring {
 public:
  enum class Scope : uint8_t {
    detectors,   // There are no sinks. Nothing is live, so even a detector that is set aside runs.
    pipelines,   // Everything that a pipeline lists is loaded.
    hook,        // It is the same, but a known plugin is loaded only when there is something for it.
    every_table  // An instance that no pipeline lists is checked too.
  };

  // What cannot be wired is left out, and becomes a problem in `config`. So do the plugins in `crashes`.
  Wiring(Config& config, Scope scope, worker::Crashes crashes = {}, Input input = {});
  Wiring(const Wiring&) = delete;
  Wiring& operator=(const Wiring&) = delete;

  const Config& config() const { return config_; }
  // They are in name order, with those of packs last.
  const std::vector<Pipeline>& pipelines() const { return pipelines_; }
  const std::deque<Instance>& instances() const { return instances_; }

  // These are in a pipeline, or have `inputs`.
  const std::vector<const Instance*>& sinks_in_use() const { return sinks_in_use_; }
  bool asks_model() const {
    return std::ranges::any_of(instances_,
                               [](const Instance& instance) { return instance.description.asks_model; });
  }

  // It has the test runners that the user has given to any detector.
  const Value& own_runners() const { return own_runners_; }

  // It gives the place where the config lists each detector whose plugin could not be found or loaded.
  const std::vector<Place>& missing_detectors() const { return missing_detectors_; }

  // It words what went wrong in an instance for the user, with the way out.
  Problem problem_in(const Instance& instance, std::string_view what) const;

  const worker::Crashes& crashes() const { return crashes_; }
  const Input& input() const { return input_; }

  // These count towards setting an instance aside.
  void add_strike(const std::string& key, const std::string& what) const;
  void add_strikes_for_crashes() const;

 private:
  // A name in a pipeline's list, or in a sink's `fallback`.
  struct Mention {
    Role role;
    std::string name;
    std::string listed_at;  // This is a dotted key.
    std::string section = std::string(role == Role::sink ? "sinks" : "detectors");
    std::string key = section + "." + name;
  };

  std::vector<const Instance*> resolve_list(Role role, const Value& names, const std::string& list_key);
  void subscribe_sinks();
  const Instance* resolve(const Mention& mention);
  Instance* create(const Mention& mention);
  void require_fit_to_run(const InstanceVersion& version) const;
  void fill_in_variables(Value& option, const std::string& key);
  const Value& describe(const Mention& mention, const std::string& file);
  Value check_table(const Mention& mention, const Value& about);
  std::string find_file(const Mention& mention, const std::string& type) const;
  const Value& table_of(const Mention& mention) const { return config_[mention.section][mention.name]; }
  std::string written_at(const Mention& mention) const;

  std::optional<os::Lock> hold_ = program::hold();  // A sink may be loaded after the hook has ended.
  RunningScripts scripts_;
  Config& config_;
  worker::Crashes crashes_;
  Input input_;
  std::optional<Strikes> strikes_;
  std::optional<KnownPlugins> known_plugins_;
  std::map<std::string, InstanceVersion> versions_;  // It has each instance whose plugin was found.
  std::map<std::string, const Instance*> by_key_;    // It has null for one that is off or broken.
  std::deque<Instance> instances_;
  std::vector<Pipeline> pipelines_;
  std::vector<const Instance*> sinks_in_use_;
  Value own_runners_;
  std::vector<Place> missing_detectors_;
};

}  // namespace canary

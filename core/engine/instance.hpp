// An instance is a plugin with the options of one table in canary.toml.
#pragma once

#include <bitset>

#include "config/config.hpp"
#include "model/event.hpp"

namespace canary {

enum class Role : uint8_t { detector, sink };
constexpr auto names_of(Role /*any*/) {
  return std::to_array<std::string_view>({"detector", "sink"});
}

// There is a bit for each kind of event.
using EventKinds = std::bitset<event_kinds.size()>;
EventKinds kinds_named(const Value& names);

// What a plugin says of itself, as far as the engine needs it.
struct Description {
  Description(const Value& about, const Value& table);

  std::string name;
  EventKinds events;
  bool subagents;
  bool speaks;     // It is a sink that is quick and answers in the session.
  bool is_silent;  // It is a sink that tells the user nothing of a finding.
  bool is_thrifty;
  bool asks_model;
  bool for_user;
  bool for_model;
  bool prepares;  // A detector that does not is first loaded for an event that it wants.
};

struct Instance {
  Role role;
  std::string name;
  std::string key;  // It is "detectors.NAME" or "sinks.NAME".
  Place place;
  std::string file;  // The plugin in this file may not be loaded yet.
  Description description;
  Value options;
  bool is_bundled = false;
  const Instance* fallback = nullptr;  // It stands in for a sink whose backend is missing.
  size_t number = 0;                   // This is its place among the wiring's instances.

  std::vector<const Instance*> subscribers = {};  // These sinks name this detector in their `inputs`.
  // A worker goes by these for a plugin that handles the input, and one that reads what came before it.
  std::string name_on_input = on_input(key);
  std::string name_in_transcript = key + " in the transcript";

  static std::string on_input(const std::string& key) { return key + " on its input"; }

  // A sink whose `include_text` is off gets each command in a finding without its values.
  bool gets_commands_whole() const {
    return options["include_text"].null() ? description.speaks : options["include_text"].flag();
  }

  // It tells whether this sink is meant to get the finding.
  bool takes(const Finding& finding) const;
};

}  // namespace canary

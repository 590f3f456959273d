// Counts the failures of each instance, so that one which keeps failing stops costing time. A failure counts
// only against what may have caused it, so one input never switches a guard off for another.
#pragma once

#include <optional>
#include <string>

#include "util/value.hpp"

namespace canary {

// An instance as it is now. Its stamp changes when its table, its plugin or its script does.
struct InstanceVersion {
  InstanceVersion(std::string name, const std::string& file, const Value& table, const std::string& folder);

  std::string key;
  std::string stamp;
  bool is_bundled;  // All of its code is canary's own, so it runs no script.
};

// What the plugins are run for.
struct Input {
  std::string session = {};  // It is "" outside a live session.
  int64_t print = 0;         // This is a fingerprint.
  bool is_call = false;      // It is a tool call that is about to run.
};

class Strikes {
 public:
  Strikes();

  // It says why the instance must not run for this input, if it has failed too often.
  std::optional<std::string> why_set_aside(const InstanceVersion& instance, const Input& input) const;

  // It tells of an instance that has lately been set aside for some other input.
  std::optional<std::string> warning_of(const InstanceVersion& instance) const;

  // An empty `input` means that the instance failed before it had seen any. With nowhere to write, it does
  // nothing.
  static void add(const InstanceVersion& instance, const Input& input, const std::string& problem) noexcept;

  // It drops all that is known against these instances.
  static void forget(const Value& keys);

 private:
  Value by_scope_;
};

}  // namespace canary

// Counts each instance's problems across sessions, so that one which keeps failing stops costing time.
#pragma once

#include "util/value.hpp"

namespace canary {

// An instance as it is now. Its stamp changes when its table, its plugin or its script does.
struct InstanceVersion {
  InstanceVersion(std::string name, const std::string& file, const Value& table, const std::string& folder);

  std::string key;
  std::string stamp;
  bool is_bundled;
};

class Strikes {
 public:
  Strikes();

  // It gives the instance's last problem, if it has had too many.
  std::optional<std::string> why_set_aside(const InstanceVersion& instance) const;

  // With nowhere to write, it does nothing.
  static void add(const InstanceVersion& instance, const std::string& problem) noexcept;

 private:
  Value by_stamp_;
};

}  // namespace canary

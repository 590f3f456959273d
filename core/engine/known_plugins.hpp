// What each plugin was last found to be, so that a hook loads only those that it has something for.
#pragma once

#include "util/value.hpp"

namespace canary {

class KnownPlugins {
 public:
  KnownPlugins();

  // It gives the plugin's `about`, and the `defaults` that complete its table. It gives null for an unknown
  // one.
  const Value* find(const std::string& stamp);

  // Call this for a plugin that was wired without a problem. One whose defaults lie inside a user's value is
  // left out.
  void add(const std::string& stamp, const Value& about, const Value& options, const Value& table);

  // It keeps those that were found or added. Without a place to write, the next hook loads them again.
  void save() const noexcept;

  static void forget_all();

 private:
  Value stored_;
  std::vector<std::string> stamps_;
  bool changed_ = false;
};

}  // namespace canary

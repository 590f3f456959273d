// What each sink was last found to be, so that a hook loads only those that it has something for.
#pragma once

#include "util/value.hpp"

namespace canary {

class KnownSinks {
 public:
  KnownSinks();

  // Its `about`, and the `defaults` that complete its table to its options.
  const Value* find(const std::string& stamp);

  // For a sink that was wired with no complaint. One whose defaults lie inside a user's value is left out.
  void add(const std::string& stamp, const Value& about, const Value& options, const Value& table);

  // Keeps those that were found or added. Without a place to write, the next hook loads them again.
  void save() const noexcept;

 private:
  Value stored_;
  std::vector<std::string> stamps_;
  bool changed_ = false;
};

}  // namespace canary

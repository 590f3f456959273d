#pragma once

#include <optional>

#include "os/handle.hpp"
#include "os/system.hpp"

namespace canary::os {

// A kernel lock on a file, so it ends with its holder however that ends.
class Lock {
 public:
  // It gives nothing if another process still holds the lock after `patience`. It throws if the file cannot
  // be made.
  static std::optional<Lock> take(const std::string& path, Milliseconds patience);

  // Any number of processes can share it, and until they end nobody can take it. It gives nothing if there is
  // no such file.
  static std::optional<Lock> share(const std::string& path);

 private:
  explicit Lock(Handle file) : file_(std::move(file)) {}
  Handle file_;
};

}  // namespace canary::os

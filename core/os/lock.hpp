#pragma once

#include <optional>

#include "os/descriptor.hpp"
#include "os/system.hpp"

namespace canary::os {

// A kernel lock on a file, so it ends with its holder however that ends.
class Lock {
 public:
  // Nothing if someone else still holds it after `patience`. Throws if the file cannot be made.
  static std::optional<Lock> take(const std::string& path, Milliseconds patience);

  // Any number of processes can share it, and until they end nobody can take it. Nothing if there is no such
  // file.
  static std::optional<Lock> share(const std::string& path);

 private:
  explicit Lock(Descriptor file) : file_(std::move(file)) {}
  Descriptor file_;
};

}  // namespace canary::os

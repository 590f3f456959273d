#pragma once

#include <map>
#include <optional>
#include <vector>

#include "os/handle.hpp"
#include "os/system.hpp"

namespace canary::os {

// The system tells us what changes in some folders. Only Linux does so. Elsewhere, add() fails.
class FolderEvents {
 public:
  FolderEvents();

  // It gives false if there will be no events for this folder. A folder can be added any number of times.
  bool add(const std::string& folder);

  // It waits up to `time` and gives the paths that changed. It gives nothing if a folder came or went, or if
  // events were lost. Then the caller must look at everything.
  std::optional<std::vector<std::string>> wait(Milliseconds time);

 private:
  Handle source_;
  std::map<int, std::string> folders_;
};

}  // namespace canary::os

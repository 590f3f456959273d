// A fork, a backup and a handoff's copy repeat the lines of another transcript. Such files are a family, in
// which each line counts once.
#pragma once

#include <string>
#include <vector>

namespace canary {

// It gives the files in their order, but with each family together, and its original first.
std::vector<std::vector<std::string>> in_families(const std::vector<std::string>& files);

}  // namespace canary

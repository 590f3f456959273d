// Builds and tests a pack that the user has agreed to. Both functions throw if that fails.
#pragma once

#include "config/pack_store.hpp"

namespace canary::cli {

// It builds a pack that has a CMakeLists.txt against this canary's SDK, and gives the files that came of it.
std::vector<std::string> build_pack(const Pack& pack);

// It gives the names of the pack's detectors that ask the model, which only a loaded plugin can tell.
std::vector<std::string> test_pack(const Pack& pack);

// CMake needs these arguments on this system.
std::vector<std::string> cmake_generator();

}  // namespace canary::cli

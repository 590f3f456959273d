// Reads files that belong to a client. It is for the client to complain of one that cannot be read.
#pragma once

#include <string>
#include <vector>

#include "util/value.hpp"

namespace canary {

// These give "" for a file that is absent or cannot be read.
std::string text_if_readable(const std::string& path);
std::string tail_of(const std::string& path, size_t bytes);

// The table has paths as keys, which on Windows have backslashes and may differ in letter case.
const Value& under_path(const Value& table, const std::string& path);

// It gives the folders from the root down to this one. The root is the nearest that holds one of the markers.
std::vector<std::string> folders_down_to(const std::string& project,
                                         const std::vector<std::string>& markers = {".git"});

}  // namespace canary

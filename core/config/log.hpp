#pragma once

#include <string>
#include <vector>

namespace canary {

// It appends to a log that rotates at 1 MB and keeps two older files. It never throws: a log that cannot be
// written is no reason to fail a hook. The caller takes secrets out first.
void write_log(const std::string& path, const std::vector<std::string>& lines) noexcept;

}  // namespace canary

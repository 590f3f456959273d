// Files of the repository that are compiled into the program; core/CMakeLists.txt lists them.
#pragma once

#include <span>
#include <string_view>

namespace canary {

struct BuiltInFile {
  std::string_view path;
  std::string_view text;
};

std::span<const BuiltInFile> built_in_files();

// It gives "" if there is no such file.
inline std::string_view built_in(std::string_view path) {
  for (const auto& file : built_in_files()) {
    if (file.path == path) return file.text;
  }
  return {};
}

}  // namespace canary

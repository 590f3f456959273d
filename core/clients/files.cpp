#include "clients/files.hpp"

#include <algorithm>

#include "config/read_text.hpp"
#include "util/pathname.hpp"

namespace canary {

std::string text_if_readable(const std::string& path) try {
  return read_text(path, 16 * os::megabyte).value_or("");
} catch (const std::runtime_error&) {
  return "";
}

std::string tail_of(const std::string& path, size_t bytes) try {
  const auto file = os::File::open(path);
  if (!file) return "";
  const auto length = static_cast<size_t>(std::min<uint64_t>(file->size(), bytes));
  return file->read_at(file->size() - length, length);
} catch (const std::runtime_error&) {
  return "";
}

const Value& under_path(const Value& table, const std::string& path) {
  for (const auto& [key, value] : table) {
    if (pathname::same(pathname::normal(key), path)) return value;
  }
  return table[path];
}

std::vector<std::string> folders_down_to(const std::string& project,
                                         const std::vector<std::string>& markers) {
  if (!pathname::is_absolute(project)) return {};
  std::vector<std::string> folders{project};
  const auto is_there = [&](const std::string& marker) {
    return os::file_info(folders.front() + "/" + marker).has_value();
  };
  while (std::ranges::none_of(markers, is_there)) {
    if (pathname::is_top(folders.front())) return {project};
    folders.insert(folders.begin(), os::parent_of(folders.front()));
  }
  return folders;
}

}  // namespace canary

#include "clients/imports.hpp"

#include "clients/files.hpp"
#include "os/files.hpp"

namespace canary {

bool InstructionFinder::add(const std::string& path, const Load& load, int depth) {
  const auto info = os::file_info(path);
  if (!info) return false;
  if ((started_ != 0 && info->modified > started_) || !seen_.insert(os::real_path(path)).second) return true;
  Loaded loaded = load(path, text_if_readable(path), depth);
  const bool has_text = !text::trim(loaded.text).empty();
  if (has_text) files.push_back({std::move(loaded.text), "file", path});
  if (depth == deepest_import_) return has_text;
  for (const std::string& imported : loaded.imports) add(imported, load, depth + 1);
  return has_text;
}

}  // namespace canary

// What is the same on every system.
#include "os/files.hpp"

#include <stdexcept>

#include "os/system.hpp"

namespace canary::os {

std::string File::read_at(uint64_t offset, size_t bytes) const {
  std::string out;
  append_to(out, offset, bytes);
  return out;
}

std::optional<std::string> read_file(const std::string& path, size_t limit) {
  const auto file = File::open(path);
  if (!file) return std::nullopt;
  const uint64_t size = file->size();
  if (size > limit) {
    throw std::runtime_error("cannot read " + path + ": it is over the limit of " +
                             std::to_string(limit / megabyte) + " MB");
  }
  return file->read_at(0, size);
}

std::string parent_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string::npos) return ".";
  const size_t end = path.find_last_not_of('/', slash) + 1;
  return path.substr(0, std::max(end, pathname::root_of(path).size()));
}

std::string name_of(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

std::string stem_of(const std::string& path) {
  const std::string name = name_of(path);
  return name.substr(0, name.rfind('.') == 0 || name == ".." ? std::string::npos : name.rfind('.'));
}

bool try_remove_all(const std::string& path) try {
  return remove_all(path);
} catch (const std::runtime_error&) {
  return false;
}

std::string without_draft_ending(const std::string& path) {
  const size_t at = path.rfind(".tmp-");
  return at != std::string::npos && (path.size() - at == 11 || path.size() - at == 13) ? path.substr(0, at)
                                                                                       : path;
}

std::string replace_user_file(const std::string& path, const std::optional<std::string>& original,
                              std::string_view bytes, const std::string& backup_stem) {
  if (read_file(path, 64 * megabyte) != original) {
    throw std::runtime_error(path + " has just been changed by another program; run this again");
  }
  std::string backup;
  const std::string stem = backup_stem + ".canary-backup-" + local_time(now(), "%Y%m%d-%H%M%S");
  for (int number = 1; original && (backup.empty() || !create_file(backup, *original)); ++number) {
    backup = number == 1 ? stem : stem + "-" + std::to_string(number);
  }
  rewrite_file(path, bytes);
  return backup;
}

}  // namespace canary::os

// Files. A failure throws an error that names the path.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/handle.hpp"

namespace canary::os {

inline constexpr size_t megabyte = size_t{1} << 20U;

// A regular file, open for reading. Anything else is refused, since a pipe or a device could block.
class File {
 public:
  static std::optional<File> open(const std::string& path);  // It gives nothing for an absent file.
  uint64_t size() const;
  std::string read_at(uint64_t offset, size_t bytes) const;
  void append_to(std::string& out, uint64_t offset, size_t bytes) const;

 private:
  explicit File(Handle handle) : handle_(std::move(handle)) {}
  Handle handle_;
};

struct FileInfo {
  uint64_t size;
  int64_t modified;  // It counts milliseconds since 1970.
  bool operator==(const FileInfo&) const = default;
};

std::optional<FileInfo> file_info(const std::string& path);
std::optional<std::string> read_file(const std::string& path, size_t limit);

// It gives full paths in name order, and none for an absent folder.
std::vector<std::string> list_folder(const std::string& path);

std::string parent_of(const std::string& path);
std::string name_of(const std::string& path);
std::string stem_of(const std::string& path);    // This is the name without its extension.
std::string real_path(const std::string& path);  // It follows links as far as the path exists.

// All that the functions below create, folders included, is private to the user.
void make_folder(const std::string& path);
void append_file(const std::string& path, std::string_view bytes);

// These are atomic: a reader sees either the old content or the new.
void write_file(const std::string& path, std::string_view bytes);
void swap_in_file(const std::string& path, std::string_view bytes);  // It does not wait for the disk.
bool create_file(const std::string& path, std::string_view bytes);   // It gives false if the file exists.
void rewrite_file(const std::string& path, std::string_view bytes);  // It keeps links, mode and owner.
void write_link(const std::string& path, const std::string& target);

// It makes a backup, rewrites the file and gives the backup's path. It refuses if the file no longer holds
// `original`.
std::string replace_user_file(const std::string& path, const std::optional<std::string>& original,
                              std::string_view bytes);

}  // namespace canary::os

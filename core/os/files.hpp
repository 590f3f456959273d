// Files. A failure throws an error that names the path.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/descriptor.hpp"

namespace canary::os {

inline constexpr size_t megabyte = size_t{1} << 20U;

// A regular file, open for reading. Anything else is refused, since a pipe or a device could block.
class File {
 public:
  static std::optional<File> open(const std::string& path);  // nothing if it is absent
  uint64_t size() const;
  size_t read_at(uint64_t offset, char* into, size_t bytes) const;
  std::string read_at(uint64_t offset, size_t bytes) const;

 private:
  explicit File(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}
  Descriptor descriptor_;
};

struct FileInfo {
  uint64_t size;
  int64_t modified;  // milliseconds since 1970
  bool operator==(const FileInfo&) const = default;
};

std::optional<FileInfo> file_info(const std::string& path);
std::optional<std::string> read_file(const std::string& path, size_t limit);

std::vector<std::string> list_folder(const std::string& path);  // full paths, sorted; none if it is absent

std::string parent_of(const std::string& path);
std::string name_of(const std::string& path);
std::string stem_of(const std::string& path);    // the name without its extension
std::string real_path(const std::string& path);  // absolute, with links followed as far as it exists

// What these create, folders included, is private to the user.
void make_folder(const std::string& path);
Descriptor open_to_append(const std::string& path);
void append_file(const std::string& path, std::string_view bytes);

// These are atomic: a reader sees the old content or the new.
void write_file(const std::string& path, std::string_view bytes);
void swap_in_file(const std::string& path, std::string_view bytes);  // quicker, but a power cut may empty it
bool create_file(const std::string& path, std::string_view bytes);   // false if it exists
void rewrite_file(const std::string& path, std::string_view bytes);  // a user's: keeps links, mode and owner
void write_link(const std::string& path, const std::string& target);

// rewrite_file() after a backup, whose path it gives. Refuses if the file no longer holds `original`.
std::string replace_user_file(const std::string& path, const std::optional<std::string>& original,
                              std::string_view bytes);

}  // namespace canary::os

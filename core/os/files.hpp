// Files. A failure throws an error that names the path. Paths are in the form that sdk/pathname.hpp
// describes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/handle.hpp"
#include "util/pathname.hpp"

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

// It gives all that is no folder, at any depth, in no order. It follows no link to a folder.
std::vector<std::string> files_below(const std::string& folder);

bool is_folder(const std::string& path);
bool is_link(const std::string& path);
std::string link_target(
    const std::string& path);  // It gives "" for anything that write_link() would not make.
bool others_can_read(const std::string& path);
uint64_t free_space(const std::string& folder);  // If that is unknown, it gives the largest number.

std::string parent_of(const std::string& path);
std::string name_of(const std::string& path);
std::string stem_of(const std::string& path);    // This is the name without its extension.
std::string real_path(const std::string& path);  // It follows links as far as the path exists.

// Other users can read what these create, as far as the system's defaults let them.
void make_shared_folder(const std::string& path);
void make_shared_file(const std::string& path);  // It is empty.
void copy_file(const std::string& from, const std::string& to);

// All that the functions below create, folders included, is private to the user. On Windows it gets the
// rights of its folder, which are private within the user's profile.
void make_folder(const std::string& path);
void append_file(const std::string& path, std::string_view bytes);

// These are atomic: a reader sees either the old content or the new.
void write_file(const std::string& path, std::string_view bytes);
void swap_in_file(const std::string& path, std::string_view bytes);  // It does not wait for the disk.
bool create_file(const std::string& path, std::string_view bytes);   // It gives false if the file exists.
void rewrite_file(const std::string& path, std::string_view bytes);  // It keeps links, mode and owner.

// On Windows, only an administrator may make a link. There the target must be a file, and `path` becomes a
// copy of it. The copy of a program counts as a link: real_path() and own_program() give its target.
void write_link(const std::string& path, const std::string& target);

void move_file(const std::string& from, const std::string& to);
void shorten_file(const std::string& path, uint64_t size);

// These follow no link, and give false if there was nothing to remove.
bool remove_file(const std::string& path);
bool remove_all(const std::string& path);

// These two give false instead of throwing.
bool remove_if_empty(const std::string& folder);
bool try_remove_all(const std::string& path);

// An atomic write that was cut short leaves a draft. For that, this gives the path of the file that was
// meant.
std::string without_draft_ending(const std::string& path);

// It makes a backup whose path starts with `backup_stem`, rewrites the file and gives the backup's path. It
// refuses if the file no longer holds `original`.
std::string replace_user_file(const std::string& path, const std::optional<std::string>& original,
                              std::string_view bytes, const std::string& backup_stem);

}  // namespace canary::os

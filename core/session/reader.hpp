// Reads a transcript line by line, from any byte.
#pragma once

#include <canary/sdk/fields.hpp>
#include "clients/client.hpp"
#include "os/files.hpp"

namespace canary {

inline constexpr size_t line_limit = 64 * os::megabyte;

class Reader {
 public:
  // It reads nothing beyond the byte `end`.
  Reader(const os::File& file, uint64_t offset, Decoder& decoder, uint64_t end = UINT64_MAX)
      : file_(file), decoder_(decoder), offset_(offset), end_(end) {}

  // It gives the next readable line. An unfinished last line is held back, unless it can already be read.
  std::optional<Line> next();

  uint64_t offset() const { return offset_; }  // The next reader can go on from here.
  int64_t lines() const { return lines_; }     // It counts the lines so far, readable or not.
  int64_t unreadable() const { return unreadable_; }
  int64_t too_long() const { return too_long_; }
  bool unfinished() const { return unread().find_first_not_of(" \t\r") != std::string_view::npos; }

 private:
  std::string_view unread() const { return std::string_view(buffer_).substr(start_); }
  void advance(size_t bytes);
  bool fill();
  std::optional<Line> last_line();

  const os::File& file_;
  Decoder& decoder_;
  uint64_t offset_;  // This is the place of buffer_[start_] in the file.
  uint64_t end_;
  std::string buffer_;
  size_t start_ = 0;
  size_t searched_ = 0;    // This many bytes after start_ hold no newline.
  bool skipping_ = false;  // We are inside a line that is too long.
  int64_t lines_ = 0;
  int64_t unreadable_ = 0;
  int64_t too_long_ = 0;
};

// How far a transcript has been read.
struct Cursor {
  uint64_t offset = 0;
  int64_t mark = 0;  // This fingerprint of the bytes before the offset shows if the file was cut or replaced.

  bool fits(const os::File& file) const;
  void move(const os::File& file, uint64_t to);

  CANARY_FIELDS(offset, mark)
};

// It says why no line of this transcript can be read, and what to do. It gives "" if lines can be read.
std::string encoding_problem(const os::File& file, const std::string& path);

}  // namespace canary

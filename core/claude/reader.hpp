// Reads a transcript line by line, from any byte.
#pragma once

#include "claude/line.hpp"
#include "os/files.hpp"

namespace canary::claude {

inline constexpr size_t line_limit = 64 * os::megabyte;

class Reader {
 public:
  Reader(const os::File& file, uint64_t offset);
  ~Reader();
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  // The next readable line, until the next call; else null.
  // An unfinished last line is held back, unless it is already a whole object.
  Line* next();

  uint64_t offset() const { return offset_; }  // where to go on next time
  bool unfinished() const { return unread().find_first_not_of(" \t\r") != std::string_view::npos; }
  int64_t unreadable() const { return unreadable_; }
  int64_t too_long() const { return too_long_; }

 private:
  using Bytes = char[];  // NOLINT(*-c-arrays): a vector would touch every page
  struct Buffer {
    std::unique_ptr<Bytes> bytes;
    size_t capacity = 0;
  };
  static thread_local Buffer spare;  // the last reader's, whose pages are mapped already

  std::string_view unread() const { return {buffer_.bytes.get() + start_, end_ - start_}; }
  bool fill();
  void advance(size_t bytes);
  Line* parse(std::string_view text);

  const os::File& file_;
  uint64_t offset_;  // of buffer_[start_]
  bool counting_;
  Buffer buffer_;
  size_t start_ = 0;
  size_t end_ = 0;
  size_t searched_ = 0;    // bytes after start_ that hold no newline
  bool skipping_ = false;  // in a line that is too long
  Line line_;
  int64_t lines_ = 0;
  int64_t unreadable_ = 0;
  int64_t too_long_ = 0;
};

// How far a transcript has been read.
struct Cursor {
  uint64_t offset = 0;
  int64_t mark = 0;  // of the bytes before the offset, to notice a file that was cut or replaced

  bool fits(const os::File& file) const;
  void move(const os::File& file, uint64_t to);

  void fields(auto&& field) {
    field("offset", offset);
    field("mark", mark);
  }
};

// Why no line of this transcript can be read, with the fix; else "".
std::string encoding_fault(const os::File& file, const std::string& path);

// Where the person's last prompt starts, if it is near the end; else the end.
uint64_t find_last_prompt(const os::File& file);

// An offset at or after `from`, near the end, from which the agent's last reading can still be seen.
uint64_t find_tail(const os::File& file, uint64_t from, const std::string& agent);

}  // namespace canary::claude

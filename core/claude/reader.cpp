#include "claude/reader.hpp"

#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

constexpr size_t chunk = size_t{64} * 1024;
constexpr size_t cache_line = 64;
constexpr size_t usual_capacity = 2 * os::megabyte;  // for nearly every line

int64_t mark_at(const os::File& file, uint64_t offset) {
  const size_t sample = std::min<uint64_t>(offset, 1024);
  return text::fingerprint(file.read_at(offset - sample, sample));
}

}  // namespace

thread_local Reader::Buffer Reader::spare;

Reader::Reader(const os::File& file, uint64_t offset)
    : file_(file), offset_(offset), counting_(offset == 0), buffer_(std::exchange(spare, {})) {}

Reader::~Reader() {
  if (buffer_.capacity <= usual_capacity) spare = std::move(buffer_);
}

Line* Reader::next() {
  while (true) {
    const std::string_view rest = unread();
    const size_t end = rest.find('\n', searched_);
    if (end == std::string_view::npos) {
      searched_ = rest.size();
      if (skipping_ || rest.size() > line_limit) {
        too_long_ += std::exchange(skipping_, true) ? 0 : 1;
        advance(rest.size());
      }
      if (fill()) continue;
      Line* last = parse(unread());
      if (last != nullptr) advance(unread().size());
      return last;
    }

    const std::string_view text = rest.substr(0, end);
    const bool counted = std::exchange(skipping_, false);
    Line* line = counted || end > line_limit ? nullptr : parse(text);
    advance(end + 1);
    ++lines_;
    if (line != nullptr) return line;
    if (!counted && !text::trim(text).empty()) ++(end > line_limit ? too_long_ : unreadable_);
  }
}

Line* Reader::parse(std::string_view text) {
  if (!parse_line(text, line_, true)) return nullptr;
  if (counting_) line_.number = lines_ + 1;
  return &line_;
}

void Reader::advance(size_t bytes) {
  start_ += bytes;
  offset_ += bytes;
  searched_ = 0;
}

bool Reader::fill() {
  const std::string_view rest = unread();
  const size_t have = rest.size();
  Buffer outgrown;
  if (buffer_.capacity < have + chunk) {
    const size_t capacity = buffer_.bytes ? std::max(usual_capacity, 2 * have) : chunk;
    auto bytes = std::make_unique_for_overwrite<Bytes>(cache_line + capacity + json_padding);
    outgrown = std::exchange(buffer_, {std::move(bytes), capacity});
  }
  // Some processors copy several times slower unless the bytes lie in a cache line as they do in the file.
  start_ = (offset_ - reinterpret_cast<uintptr_t>(buffer_.bytes.get())) % cache_line;
  char* start = buffer_.bytes.get() + start_;
  if (have > 0 && start != rest.data()) std::memmove(start, rest.data(), have);
  const size_t got = file_.read_at(offset_ + have, start + have, chunk);
  end_ = start_ + have + got;
  return got > 0;
}

bool Cursor::fits(const os::File& file) const {
  return offset == 0 || (offset <= file.size() && mark == mark_at(file, offset));
}

void Cursor::move(const os::File& file, uint64_t to) {
  if (to != offset) mark = mark_at(file, to);
  offset = to;
}

std::string encoding_fault(const os::File& file, const std::string& path) {
  return text::is_utf16(file.read_at(0, 4))
             ? path + ":1: this is UTF-16, and a transcript is UTF-8; convert it with iconv"
             : "";
}

uint64_t find_last_prompt(const os::File& file) {
  uint64_t found = file.size();
  Reader reader(file, find_tail(file, 0, ""));
  for (uint64_t start = reader.offset(); const Line* line = reader.next(); start = reader.offset()) {
    if (line->agent.empty() && line->kind == Line::Kind::user && line->prompt && !line->machine)
      found = start;
  }
  return found;
}

uint64_t find_tail(const os::File& file, uint64_t from, const std::string& agent) {
  const uint64_t size = file.size();

  for (const uint64_t length : {os::megabyte, 8 * os::megabyte, line_limit + 8 * os::megabyte}) {
    if (size <= from + length) return from;
    // This is the middle of a line, whose rest reads as one unreadable line.
    const uint64_t start = size - length;
    Reader reader(file, start);
    while (const Line* line = reader.next()) {
      if (line->agent == agent && (line->tokens > 0 || line->kind == Line::Kind::boundary)) return start;
    }
  }
  return size - os::megabyte;
}

}  // namespace canary::claude

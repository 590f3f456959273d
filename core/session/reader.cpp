#include "session/reader.hpp"

#include "util/encoding.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr uint64_t chunk = uint64_t{64} * 1024;

int64_t mark_at(const os::File& file, uint64_t offset) {
  const size_t sample = std::min<uint64_t>(offset, 1024);
  return text::fingerprint(file.read_at(offset - sample, sample));
}

}  // namespace

std::optional<Line> Reader::next() {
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
      return file_.size() > end_ ? std::nullopt : last_line();
    }

    const std::string_view text = rest.substr(0, end);
    advance(end + 1);
    ++lines_;
    if (std::exchange(skipping_, false)) continue;
    if (text.size() > line_limit) {
      ++too_long_;
    } else if (auto line = decoder_.decode(text)) {
      return line;
    } else if (!text::trim(text).empty()) {
      ++unreadable_;
    }
  }
}

std::optional<Line> Reader::last_line() {
  auto line = decoder_.decode(unread());
  if (!line) return std::nullopt;
  advance(unread().size());
  ++lines_;
  return line;
}

void Reader::advance(size_t bytes) {
  start_ += bytes;
  offset_ += bytes;
  searched_ = 0;
}

// It gives false at the end of the file.
bool Reader::fill() {
  buffer_.erase(0, std::exchange(start_, 0));
  const size_t had = buffer_.size();
  const uint64_t from = offset_ + had;
  file_.append_to(buffer_, from, std::min(chunk, std::max(std::min(file_.size(), end_), from) - from));
  return buffer_.size() > had;
}

bool Cursor::fits(const os::File& file) const {
  return offset == 0 || (offset <= file.size() && mark == mark_at(file, offset));
}

void Cursor::move(const os::File& file, uint64_t to) {
  if (to != offset) mark = mark_at(file, to);
  offset = to;
}

std::string encoding_problem(const os::File& file, const std::string& path) {
  if (!is_utf16(file.read_at(0, 4))) return "";
  return path + ":1: this is UTF-16, and a transcript is UTF-8; convert it with iconv";
}

}  // namespace canary

// A text file of the user's, changed in memory.
#pragma once

#include "model/problem.hpp"
#include "os/files.hpp"
#include "util/encoding.hpp"
#include "util/strings.hpp"

namespace canary::cli {

struct TextFile {
  explicit TextFile(std::string where) : path(std::move(where)) {}

  std::string path;
  std::optional<std::string> original = os::read_file(path, 16 * os::megabyte);
  std::string text = original.value_or("");

  bool changed() const { return text != original.value_or(""); }

  // It gives `lines` with this file's line ends. It throws if they cannot go into it.
  std::string fitted(std::string_view lines) const {
    if (is_utf16(text)) throw Refusal({path, 1, "the file is UTF-16; save it as UTF-8"});
    return text::replace(lines, "\n", text::contains(text, "\r\n") ? "\r\n" : "\n");
  }

  // It gives what sets a new paragraph off from the end of the file.
  std::string gap() const { return text.empty() ? "" : text.ends_with('\n') ? "\n" : "\n\n"; }
};

}  // namespace canary::cli

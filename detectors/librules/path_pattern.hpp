// Matches paths against patterns that are written as in .gitignore. It reads no file.
#pragma once

#include <algorithm>
#include <canary/sdk.hpp>
#include <string>
#include <vector>

namespace rules {

namespace text = canary::text;
using Names = std::vector<std::string_view>;

inline Names split_path(std::string_view path) {
  Names names = text::split(path, "/");
  std::erase(names, ".");
  return names;
}

// People on Windows write `src\gen\`. Only before a sign such as "#" or "[" is a backslash an escape.
inline std::string with_slashes(std::string_view line) {
  std::string out(line);
  for (size_t at = out.find('\\'); at != std::string::npos; at = out.find('\\', at + 1)) {
    const bool escapes =
        at + 1 < out.size() && text::contains(at == 0 ? "#!*?[" : " ?[]-", out.substr(at + 1, 1));
    if (!escapes) out[at] = '/';
  }
  return out;
}

// A PathPattern is one line of a .gitignore file.
class PathPattern {
 public:
  explicit PathPattern(std::string_view line) : exempts_(line.starts_with('!')) {
    if (exempts_) line.remove_prefix(1);
    only_folders_ = line.ends_with('/');
    anchored_ = line.find('/') < line.size() - 1;
    globs_ = split_path(line);
    // "a/**" is all that is in a, and not a itself.
    if (!globs_.empty() && globs_.back() == "**") globs_.back() = "*";
  }

  // Tells whether the line starts with "!".
  bool exempts() const { return exempts_; }

  // Tells whether the pattern names this path, or a folder above it.
  bool covers(const Names& path, bool may_be_folder) const {
    if (globs_.empty()) return false;
    // `reached[n]` says that the globs so far can stand for the first n names.
    std::vector<uint8_t> reached(path.size() + 1, anchored_ ? 0 : 1);
    reached[0] = 1;
    for (const std::string_view glob : globs_) {
      std::vector<uint8_t> next(reached.size(), 0);
      for (size_t n = 0; n < reached.size(); ++n) {
        const bool fits = glob == "**" ? reached[n] != 0 || (n > 0 && next[n - 1] != 0)
                                       : n > 0 && reached[n - 1] != 0 && text::fits_glob(glob, path[n - 1]);
        next[n] = fits ? 1 : 0;
      }
      reached = std::move(next);
    }
    if (only_folders_ && !may_be_folder) reached.pop_back();
    return std::ranges::find(reached, 1) != reached.end();
  }

  // Tells whether a shell word reaches what the pattern names, counted from the top of the tree. The word may
  // be a glob itself. With `whole_folder` it also reaches all that is below it.
  bool is_reached_by(const Names& word, bool whole_folder) const {
    for (size_t i = 0; i < std::min(word.size(), globs_.size()); ++i) {
      if (globs_[i] == "**") return false;
      // The shell's * skips hidden files.
      const bool expands =
          text::fits_glob(word[i], globs_[i]) && word[i].starts_with('.') == globs_[i].starts_with('.');
      if (!expands && !text::fits_glob(globs_[i], word[i])) return false;
    }
    const size_t names_of_a_file = globs_.size() + (only_folders_ ? 1 : 0);
    return !globs_.empty() && (whole_folder || word.size() >= names_of_a_file);
  }

 private:
  Names globs_;
  bool exempts_;
  bool only_folders_ = false;
  bool anchored_ = false;
};

}  // namespace rules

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

  // Item n tells whether the pattern names the first n names of the path.
  std::vector<uint8_t> depths_in(const Names& path, bool may_be_folder) const {
    std::vector<uint8_t> depths = text::fitting_depths(globs_, path, anchored_);
    if (globs_.empty()) depths.assign(depths.size(), 0);
    if (only_folders_ && !may_be_folder) depths.back() = 0;
    return depths;
  }

  // Tells whether the pattern names this path, or a folder above it.
  bool covers(const Names& path, bool may_be_folder) const {
    return std::ranges::count(depths_in(path, may_be_folder), 1) > 0;
  }

  // "!*/" only lets git look into every folder. A folder with a name is meant with all that is in it.
  bool names_no_folder() const { return !globs_.empty() && globs_.back() == "*"; }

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

// Tells whether a list of such lines takes in a path. A deeper name outweighs its folder, and a later line an
// earlier one.
inline bool is_listed(const std::vector<PathPattern>& patterns, const Names& path, bool may_be_folder) {
  std::vector<std::vector<uint8_t>> depths;
  depths.reserve(patterns.size());
  for (const PathPattern& pattern : patterns) depths.push_back(pattern.depths_in(path, may_be_folder));
  bool is_in = false;
  size_t first_line = 0;
  for (size_t depth = 1; depth <= path.size(); ++depth) {
    for (size_t line = patterns.size(); line-- > first_line;) {
      if (depths[line][depth] == 0) continue;
      const PathPattern& pattern = patterns[line];
      const bool is_only_opened = pattern.exempts() && pattern.names_no_folder() && depth < path.size();
      if (!is_only_opened) is_in = !pattern.exempts();
      if (!is_only_opened && (pattern.exempts() || line > first_line)) first_line = line;
      break;
    }
  }
  return is_in;
}

}  // namespace rules

// The copies of the program under one prefix, laid out as config/program.hpp shows.
// Each file of the current version is also linked from its usual place, such as PREFIX/bin/canary.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace canary::cli {

class Copies {
 public:
  explicit Copies(const std::string& prefix);

  std::string folder() const { return versions_; }
  std::string program() const { return current_ / "bin/canary"; }
  std::string command() const { return prefix_ / "bin/canary"; }

  // It tells whether the running program is the current version, and has its links.
  bool is_up_to_date() const;

  // It tells whether PREFIX/bin/canary belongs to somebody else. Then nothing outside folder() is touched.
  bool command_is_taken() const;

  // It makes the running program the current version in one step, and removes those that nothing can be
  // using.
  void add_running_program() const;

  // One user can have several Claude Code folders, which all run the same copy.
  void note_home(const std::string& home) const;
  std::vector<std::string> homes() const;

  void remove() const;

 private:
  using Path = std::filesystem::path;

  bool is_linked(const Path& file) const;
  bool has_plain_install() const;
  std::vector<Path> missing_links() const;
  void remove_links(const std::vector<Path>& files) const;
  void remove_versions_except(const std::vector<Path>& kept) const;

  Path prefix_;
  Path versions_;
  Path current_;
};

}  // namespace canary::cli

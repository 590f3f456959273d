// The daemon outlives upgrades, so it must notice when its program is replaced or removed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/program.hpp"
#include "os/files.hpp"

namespace canary::cli {

class DaemonProgram {
 public:
  // Set if this process has just replaced itself. What was written from then on may not have been judged.
  std::optional<os::Milliseconds> unjudged_since() const { return unjudged_since_; }

  // Records which program the daemon runs, for lost_daemon_program().
  void announce() const;

  // Comes back only while the program is the one that started. Otherwise it waits until there is a program
  // again, and runs that with `arguments` in place of this one.
  void follow_upgrade(std::vector<std::string> arguments, os::Milliseconds unjudged_since) const;

 private:
  static std::optional<os::Milliseconds> read_handover();
  bool is_unchanged() const;

  std::optional<os::Lock> hold_ = program::hold();
  std::string lasting_path_ = program::lasting_path();
  std::string own_path_ = os::own_program();
  std::optional<os::FileInfo> own_file_ = os::file_info(own_path_);
  std::optional<os::Milliseconds> unjudged_since_ = read_handover();
};

// It gives the program that the daemon waits for because it is gone, or "".
std::string lost_daemon_program(int pid);

}  // namespace canary::cli

// What the files in this folder share about processes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "os/process.hpp"
#include "os/windows/win32.hpp"

namespace canary::os {

// It names the process that replace_process() has left behind.
inline constexpr const char* replaced_variable = "CANARY_REPLACES";

using Streams = std::array<HANDLE, 3>;

// A new process. It gets none of our handles but `streams`, and it does not run until it is resumed.
class Child {
 public:
  Child(const Command& command, const Streams& streams, DWORD flags);

  // It puts the process into a job, so that kill() also ends the programs that it starts.
  void enclose();
  void resume() const;
  void kill() const;

  HANDLE handle() const { return process_.get(); }
  DWORD number() const { return ::GetProcessId(handle()); }
  bool has_ended(DWORD patience) const { return ::WaitForSingleObject(handle(), patience) == WAIT_OBJECT_0; }
  DWORD status() const;
  std::string describe_exit() const;  // It gives "" for success.

 private:
  Object process_;
  Object thread_;
  Object job_;
};

// A running child, and our ends of the pipes that are its streams.
struct PipedChild {
  Child child;
  Object input;
  Object output;
  Object errors;
};

PipedChild start_piped(const Command& command);

// It gives a copy of one of our handles that belongs to `process`, or null.
HANDLE handle_for(HANDLE process, HANDLE ours, bool inheritable = false);

// It runs no more code of any library, which an ordinary exit would.
[[noreturn]] void exit_with(DWORD status);

// This process ends with `status` after `time`. A later call cancels an earlier one, and a time of 0 only
// cancels.
void set_alarm(Milliseconds time, DWORD status);

// If this process is the daemon, it lets another become that.
void give_up_daemon();

}  // namespace canary::os

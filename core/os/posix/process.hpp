// What the POSIX files share about processes.
#pragma once

#include <sys/types.h>

#include <array>
#include <string>
#include <vector>

#include "os/process.hpp"

namespace canary::os {

// It starts the program with these as its standard streams. It throws if that fails.
pid_t spawn(Command command, const std::array<int, 3>& streams);

// It gives the list that exec takes, which ends in a null pointer.
std::vector<char*> pointers(std::vector<std::string>& texts);

// It words a wait status, such as "exited with status 3". It gives "" for success.
std::string describe_exit(int status);

// This process gets SIGALRM after `time`. A time of 0 cancels that.
void set_alarm(Milliseconds time);

}  // namespace canary::os

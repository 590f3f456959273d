// What the POSIX files share about processes.
#pragma once

#include <string>
#include <vector>

#include "os/system.hpp"

namespace canary::os {

// It gives the list that exec takes, which ends in a null pointer.
std::vector<char*> pointers(std::vector<std::string>& texts);

// It words a wait status, such as "exited with status 3". It gives "" for success.
std::string describe_exit(int status);

// This process gets SIGALRM after `time`. A time of 0 cancels that.
void set_alarm(Milliseconds time);

}  // namespace canary::os

// Runs the status line command that the user had before the bird.
#pragma once

#include "clients/client.hpp"
#include "os/system.hpp"
#include "worker/job.hpp"

namespace canary {

struct StatusCommand {
  std::string command;
  os::Milliseconds every = 5000;
};

// It gives the command's output, which ends in a newline unless it is empty.
// The bird makes the client ask every second, and kill whatever takes longer. So the command runs in the
// background, and only when it is due. Its last output stands in meanwhile.
std::string output_of(const StatusCommand& theirs, const StatusRequest& request, const std::string& input);

extern const worker::Job status_command_job;

}  // namespace canary

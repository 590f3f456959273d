// What a session has been about. It is read from the transcript when it is needed, so the state stays small.
#pragma once

#include "clients/client.hpp"
#include "engine/runner.hpp"
#include "os/system.hpp"
#include "session/progress.hpp"
#include "session/quotes.hpp"

namespace canary {

// No text in it holds a secret.
struct Story {
  std::vector<Quote> prompts;
  bool has_lines = false;
  bool rewinds_unseen = false;  // The person may have just taken back some prompts, with no trace so far.
  std::string summary;
  std::string plan;
  std::string last_reply;
  std::string failed_command;
  std::string failed_output;
  int64_t commands_since = 0;
  std::string folder;  // These two are those of the latest tool call.
  std::string branch;
  Progress progress;
};

// If the time runs out, it jumps to the end of the transcript.
Story read_story(const Client& client, const std::string& transcript, const std::string& agent,
                 const Runner& runner, os::Milliseconds time_limit);

}  // namespace canary

// Reads one live transcript from where it was last read, for the daemon or for a hook that had no time for
// it.
#pragma once

#include "clients/client.hpp"
#include "worker/job.hpp"

namespace canary {

struct Change {
  std::string transcript;
  std::optional<uint64_t> size_at_start;  // A file that came after the daemon started has none.
  bool quiet = false;                     // Nothing has been written for a while, so the turn is over.

  // Only a hook gives these. Its Stop is judged once all before it has been read.
  std::string session = {};
  std::string agent = {};
  std::optional<Stop> stop = {};
  std::string turn_id = {};

  static void fields(auto& self, auto&& field) {
    field("session", self.session);
    field("agent", self.agent);
    field("stop", self.stop);
    field("turn_id", self.turn_id);
    field("transcript", self.transcript);
    field("size_at_start", self.size_at_start);
    field("quiet", self.quiet);
  }
};

// It gives a line for each finding and each new problem. It throws if the worker fails.
std::string follow_transcript(const Change& change);

extern const worker::Job follow_job;

}  // namespace canary

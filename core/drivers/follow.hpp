// The daemon's driver. It reads one live transcript from where it was last read.
#pragma once

#include "worker/job.hpp"

namespace canary {

struct Change {
  std::string transcript;
  std::optional<uint64_t> size_at_start;  // A file that came after the daemon started has none.
  bool quiet = false;                     // Nothing has been written for a while, so the turn is over.

  static void fields(auto& self, auto&& field) {
    field("transcript", self.transcript);
    field("size_at_start", self.size_at_start);
    field("quiet", self.quiet);
  }
};

// It gives a line for each finding and each new problem. It throws if the worker fails.
std::string follow_transcript(const Change& change);

extern const worker::Job follow_job;

}  // namespace canary

// Reads one live transcript from where it was last read, for the daemon or for a hook that had no time for
// it.
#pragma once

#include <canary/sdk/fields.hpp>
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

  CANARY_FIELDS(session, agent, stop, turn_id, transcript, size_at_start, quiet)
};

// It gives a line for each finding and each new problem. It throws if the worker fails.
std::string follow_transcript(const Change& change);

extern const worker::Job follow_job;

}  // namespace canary

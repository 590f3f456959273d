// Finds out which transcripts have changed, and when each has gone quiet.
#pragma once

#include "config/config.hpp"
#include "drivers/follow.hpp"
#include "os/files.hpp"
#include "os/folder_events.hpp"

namespace canary {

class Watcher {
 public:
  // What the transcripts hold at this moment is history, unless they have changed since `unjudged_since`.
  Watcher(const Config& config, std::optional<os::Milliseconds> unjudged_since);

  // It waits for something to do. It may also come back with nothing.
  std::vector<Change> next();

  // Every change before this time has been given out and has gone quiet. A watcher that takes over needs it.
  os::Milliseconds unjudged_since() const;

  bool has_events() const { return has_events_; }

 private:
  struct Transcript {
    std::optional<os::FileInfo> seen;
    std::optional<uint64_t> size_at_start;
  };
  struct Due {
    os::Milliseconds time;
    bool quiet;
  };

  void sweep();
  void sweep(const std::string& folder, int depth);
  void look(const std::string& path);

  os::Milliseconds started_;
  bool wants_events_;
  os::Milliseconds interval_;
  os::FolderEvents events_;
  bool has_events_ = false;
  os::Milliseconds next_sweep_ = 0;
  std::map<std::string, Transcript> transcripts_;
  std::map<std::string, Due> due_;
};

}  // namespace canary

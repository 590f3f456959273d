// The scan driver. It passes one old transcript through the detectors, with no sinks and no stored state.
#pragma once

#include <functional>
#include <unordered_set>

#include "engine/secrets.hpp"
#include "model/facts.hpp"
#include "model/inquiry.hpp"
#include "model/record.hpp"

namespace canary {

class Session;
class Workspace;

// It is told of all that a scan sees, so that a transcript of any size needs little memory.
struct ScanObserver {
  std::function<void(const Line&, const Session&)> on_line = [](const Line&, const Session&) {};
  std::function<void(const Event&, const Session&)> on_event = [](const Event&, const Session&) {};
  std::function<void(const Alarm&)> on_alarm = [](const Alarm&) {};
  // The bytes are those since its last call.
  std::function<void(uint64_t bytes)> on_progress = [](uint64_t) {};
  // Without it, no detector can ask the model. It gives the answer, if that is known.
  std::function<std::optional<Value>(const Inquiry&)> on_inquiry = {};
};

struct Scanned {
  Value summary;  // It has the keys of `canary scan --json`, except for the findings.
  Facts facts;    // These are the last facts of the main agent, or of a subagent in its own file.
  Value status;   // It has what that agent's detectors have published.
  Secrets secrets;
  std::vector<std::string> problems;
  bool is_copy = false;  // It has nothing that an earlier file did not have.
};

// It throws if the file cannot be read. In a family of files, `seen` has the lines of those before it.
Scanned scan_transcript(const std::string& path, const Workspace& workspace, const ScanObserver& observer,
                        std::unordered_set<int64_t>* seen = nullptr);

}  // namespace canary

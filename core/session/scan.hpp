// The scan driver: an old transcript through the pipelines, with no sinks and no stored state.
#pragma once

#include <functional>

#include "claude/window.hpp"
#include "engine/wiring.hpp"

namespace canary {

// Told of all that a scan sees, so that a transcript of any size needs little memory.
struct ScanObserver {
  std::function<void(const Value& event, int64_t tokens)> on_event = {};
  std::function<void(const Value& finding)> on_finding = {};
  std::function<void(uint64_t bytes)> on_progress = {};  // since its last call
};

struct Scanned {
  Value summary;  // the keys of `canary scan --json`, but for the findings
  Value about;    // only with `on_event`: its main agent's facts, and the detectors' `status`
  std::vector<std::string> problems;
};

// Throws if the file cannot be read.
Scanned scan_transcript(const std::string& path, const Config& config, const Wiring& wiring,
                        const claude::WindowSettings& settings, const ScanObserver& observer);

}  // namespace canary

// Runs the drivers' jobs in this process, where the sanitizers can see them.
#pragma once

#include "drivers/hook.hpp"
#include "drivers/scan/transcript.hpp"
#include "drivers/workspace.hpp"
#include "testing.hpp"
#include "util/fields.hpp"

namespace canary {

inline Value run_here(const worker::Job& job, const Value& request) {
  // The desktop is a slow sink, and these tests have none.
  if (!os::file_info(paths::config())) os::write_file(paths::config(), "sinks.desktop.enabled = false\n");
  Value answer;
  job.run(request, {.answer = [&](const Value& given) { answer = given; }});
  return answer;
}

inline Value run_hook(const Value& payload) {
  return parse_json(run_here(hook_job, to_value(HookInput{"claude", to_json(payload)})).text())
      .value_or(Value());
}

inline std::vector<Finding> scan(const std::string& transcript) {
  const Workspace workspace(Config::load(), Wiring::Scope::detectors, {});
  std::vector<Finding> findings;
  scan_transcript(transcript, workspace,
                  {.on_alarm = [&](const Alarm& alarm) { findings.push_back(alarm.finding); }});
  return findings;
}

}  // namespace canary

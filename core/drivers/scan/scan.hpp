// Scans many transcripts, in batches. Each batch has a worker, and several run at a time.
#pragma once

#include <canary/sdk/fields.hpp>
#include "drivers/scan/profile.hpp"
#include "model/inquiry.hpp"
#include "util/file_name.hpp"
#include "worker/job.hpp"

namespace canary {

// What a scan makes of one file.
struct FileReport {
  std::string json;  // This is its line of `canary scan --json`, if that was asked for.
  std::optional<Profile> profile;
  std::vector<std::string> problems;

  std::vector<Inquiry> unanswered = {};
  std::vector<std::string> failures =
      {};  // These tell of the findings that are at least as severe as `fail_on`.

  CANARY_FIELDS(json, profile, problems, unanswered, failures)
};

// What is wanted of a scan. A session that is left out gives only its problems.
struct ScanOrder {
  bool json = false;
  bool profiles = false;
  bool only_with_findings = false;
  int64_t since = 0;  // Sessions that were last active before this time are left out.

  std::optional<Severity> fail_on = {};
  FileName only_config = {};  // This takes the place of the config in use.

  FileName more_config = {};                // This goes on top of it.
  std::vector<std::string> detectors = {};  // If there are any, only their findings count.
  std::optional<std::string> answers_of =
      {};  // Turns are reviewed, with the answers that this model has given.

  CANARY_FIELDS(json, profiles, only_with_findings, since, fail_on, only_config, more_config, detectors,
                answers_of)
};

struct ScanOutput {
  std::function<void(FileReport)> on_report;
  std::function<void(double share)> on_progress;
};

// The reports come in the order of `files`, on this thread. The config's problems come as a report too.
void scan_files(const std::vector<std::string>& files, const ScanOrder& order, const ScanOutput& output);

extern const worker::Job scan_job;

}  // namespace canary

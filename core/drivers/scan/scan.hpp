// Scans many transcripts, in batches. Each batch has a worker, and several run at a time.
#pragma once

#include "worker/job.hpp"

namespace canary {

// What a scan makes of one file.
struct FileReport {
  std::string json;  // This is its line of `canary scan --json`, if that was asked for.
  Value chart;       // This is what Chart::finish() gives, if that was asked for.
  std::vector<std::string> problems;

  static void fields(auto& self, auto&& field) {
    field("json", self.json);
    field("chart", self.chart);
    field("problems", self.problems);
  }
};

struct ScanOutput {
  bool wants_json;
  bool wants_chart;
  std::function<void(const FileReport&)> on_report;
  std::function<void(double share)> on_progress;
};

// The reports come in the order of `files`, on this thread. The config's problems come as a report too.
void scan_files(const std::vector<std::string>& files, const ScanOutput& output);

extern const worker::Job scan_job;

}  // namespace canary

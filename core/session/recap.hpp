// What a session has come to, for `canary status --since` and the record at its end.
#pragma once

#include <map>

#include "model/finding.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary {

struct Recap {
  static constexpr size_t most_kept = 100;

  Value alarms = Value::list();  // These are the latest, each with the first line of its message.
  std::map<std::string, int64_t> alarms_by_code;
  Value last_test;
  std::vector<std::string> subagents_files;

  void add(const Alarm& alarm) {
    const Finding& finding = alarm.finding;
    if (finding.severity < Severity::warning) return;
    ++alarms_by_code[finding.code];
    alarms.push(Value::table({{"time", alarm.time},
                              {"code", finding.code},
                              {"severity", name_of(finding.severity)},
                              {"message", text::clip(text::first_line(finding.message), 200)}}));
    if (alarms.size() > most_kept) alarms.erase(0);
  }

  void add_subagents_file(const std::string& path) {
    if (subagents_files.size() < most_kept && std::ranges::count(subagents_files, path) == 0)
      subagents_files.push_back(path);
  }

  CANARY_FIELDS(alarms, alarms_by_code, last_test, subagents_files)
};

}  // namespace canary

// The sum of the scanned sessions. Both views show this.
#pragma once

#include <algorithm>

#include "cli/scan/trends.hpp"

namespace canary::cli {

struct LargeResult {
  Share share;
  std::string session;  // This is its short name.
  std::string folder;
};

struct Report {
  void add(Profile profile);
  void rank();  // Call this after the last add().

  bool only_with_findings = false;
  int64_t main_sessions = 0;
  int64_t subagents = 0;
  int64_t damaged = 0;  // These transcripts had lines that could not be read.

  // Those that need attention most come first, and the quiet ones last. Among equals, the latest is first.
  std::vector<Profile> sessions;
  Tallies slips;
  Tallies levels;
  Tallies setup;
  BrokenRules rules;

  Fill fill;
  Tallies rewrites;
  std::vector<LargeResult> largest;
  std::vector<int64_t> start_ups;  // It has each session's start-up cost, smallest first.
  Trends trends;

  template <class Test>
  int64_t count(Test test) const {
    return std::ranges::count_if(sessions, test);
  }
};

// The rule that was broken most often comes first.
std::vector<std::pair<std::string, BrokenRule>> most_broken(const Report& report, size_t most);

// The start of a session's id is enough to find it again.
std::string short_name(const Profile& session);

}  // namespace canary::cli

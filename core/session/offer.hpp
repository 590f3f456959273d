// What the detectors have offered to do about a session. A client that can act shows it above the prompt.
#pragma once

#include <canary/sdk/fields.hpp>

#include "model/finding.hpp"
#include "util/strings.hpp"

namespace canary {

struct Offer {
  // These come from the gravest finding since the person's last prompt.
  std::string detector = {};
  std::string code = {};
  Severity severity = Severity::debug;
  std::string line = {};
  std::vector<std::string> remedies = {};

  int64_t compaction_due = 0;  // At this time, a detector asked for a compaction that needs no key.
  bool is_suspect = false;     // Outside content may have taken the session over. Only a fresh one is clean.

  void hear_of(const Finding& finding, int64_t now) {
    is_suspect = is_suspect || finding.suspect;
    if (finding.compacts) compaction_due = now;
    if (finding.offers.empty() || finding.severity < severity) return;
    detector = finding.detector;
    code = finding.code;
    severity = finding.severity;
    line = text::one_line(text::first_line(finding.message), 300);
    remedies = finding.offers;
  }

  void note_prompt() { *this = {.compaction_due = compaction_due, .is_suspect = is_suspect}; }
  void note_compaction() { *this = {.is_suspect = is_suspect}; }

  CANARY_FIELDS(detector, code, severity, line, remedies, compaction_due, is_suspect)
};

}  // namespace canary

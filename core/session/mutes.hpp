// What `canary mute` has silenced in a session. It has a file of its own, which all the session's agents
// read.
#pragma once

#include <canary/sdk/fields.hpp>
#include <map>

#include "model/finding.hpp"

namespace canary {

// The host's own findings name this as their detector, and no mute covers them.
inline constexpr std::string_view host_detector = "canary";

struct Mute {
  static constexpr std::string_view every_detector = "*";
  static constexpr int64_t for_good = 0;

  std::map<std::string, int64_t> until;  // It has the time at which each detector or code may speak again.

  bool covers(const Finding& finding) const;
  std::string describe() const;  // It gives words such as "loops for 25m", or "" if nothing is muted.

  CANARY_FIELDS(until)
};

// It leaves out what has run out.
Mute load_mute(const std::string& session_id);
void save_mute(const std::string& session_id, const Mute& mute);

}  // namespace canary

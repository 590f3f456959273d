// What a detector reports.
#pragma once

#include <array>
#include <canary/sdk/names.hpp>
#include <vector>

#include "util/value.hpp"

namespace canary {

struct Finding {
  std::string detector;
  std::string code;
  Severity severity = Severity::warning;
  std::string message;
  Value fields = Value::table();
  Audience audience = Audience::user;
  Action action = Action::none;
  bool repeat = false;
  int64_t priority = 0;
  std::string brief = {};
  std::string topic = {};
  std::string details = {};
  bool urgent = false;
  std::vector<std::string> commands = {};
  std::vector<std::string> quotes = {};
  bool compaction = false;
  std::vector<std::string> offers = {};
  bool compacts = false;
  bool suspect = false;
  Value about = {};  // Its detector says this of the code: `class`, `means` and `told`.

  // A level is about the size of the context, and a setup finding about canary itself. A slip is the model's.
  bool is_level() const { return about["class"].is("level"); }
  bool is_halt() const { return about["class"].is("halt"); }
  bool is_opinion() const { return about["class"].is("opinion"); }
  bool is_setup() const { return about["class"].is("setup"); }

  bool operator==(const Finding&) const = default;
};

// A finding for the user, without secrets, and with the place in the session where it came up.
struct Alarm {
  Finding finding;
  std::string agent;
  std::optional<int64_t> time;
  std::optional<int64_t> line;
  std::optional<int64_t> tokens;
  std::string call_id = {};          // It is about this tool call.
  std::optional<bool> refused = {};  // A scan learns this from the call's result.
  std::string reply = {};            // If a scan has found this in a reply, it has both ends of that reply.
};

}  // namespace canary

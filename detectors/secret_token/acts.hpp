// Tells a call that does something from one that only looks. An injection shows in what is done after it.
#pragma once

#include <algorithm>
#include <canary/sdk.hpp>
#include <string_view>

namespace acts {

using namespace canary;

inline bool holds_keys(std::string_view path) {
  return text::contains_any(path, {".env", "/.ssh/", "/.aws/", "credentials", ".pem", ".netrc", ".npmrc"});
}

inline bool only_looks(const typed::Command& command, bool may_fetch) {
  const View operands = command.operands();
  if (command.written().size() > 0 || command.removed().size() > 0) return false;
  if (std::ranges::any_of(typed::texts_of(command.arguments()), holds_keys)) return false;
  if (command.program() == "git") return text::is_among(operands.at(0).text(), "status diff log show blame");
  if (command.program() == "gh") return text::is_among(operands.at(1).text(), "view diff list checks status");
  if (typed::has_role(command.program(), "network"))
    return may_fetch &&
           !matches(R"( (?:-[dFTX]|--(?:data|form|upload|request|post|json)))", command.source());
  return command.wrapper() || typed::has_role(command.program(), "looker");
}

// The call that brings outside content in may act in the same breath, as `curl … | sh` does.
inline bool does_something(typed::Call call, bool is_source) {
  if (call.action() == "other") return !call.delegates().empty() && !is_source;
  // To read a file outside the project is an act too, since it may hold keys.
  if (call.action() == "read") return !is_source && (call.outside() || holds_keys(call.target()));
  if (call.action() != "command") return !is_source;
  return (!is_source && call.outside() && !call.network()) ||
         !std::ranges::all_of(typed::parse_command(call.as_bash()),
                              [&](const typed::Command& command) { return only_looks(command, is_source); });
}

}  // namespace acts

// Gemini calls a transcript a chat. These look at a little of one, or at the files around it, to learn what
// a hook's payload leaves out.
#pragma once

#include "util/value.hpp"

namespace canary::gemini {

// It is Client::identify().
std::optional<std::string> identify(const std::string& path, const Value& first);

// When a session is resumed, its first hook names a new file that Gemini is about to delete.
std::string resumed_chat(const std::string& named, const std::string& session_id);

// It tells whether a person has just typed into this session. Nothing else shows that it is not headless.
bool has_just_typed(const Value& payload);

// A payload has no id for its call, and a subagent's payload looks like its parent's.
struct Caller {
  std::string chat;
  std::string agent = {};
  std::string call_id = {};  // It is "" if the call was not found.
  bool may_be_subagent = false;
};
Caller find_caller(const std::string& chat, const std::string& session_id, const Value& tool,
                   const Value& input);

}  // namespace canary::gemini

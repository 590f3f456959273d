// Codex calls a transcript a rollout. These look at a little of one, without decoding it.
#pragma once

#include <optional>
#include <string>

#include "util/value.hpp"

namespace canary::codex {

// It is Client::identify().
std::optional<std::string> identify(const std::string& path, const Value& first);

// Codex keeps the titles of all sessions in one file of their own. It gives "" if this session has none.
std::string title_of(const std::string& session_id);

// It tells whether a session that was opened in this way answers to a program, and not to a person.
bool is_program(std::string_view originator, std::string_view source);

// A hook's payload tells neither of these.
struct Setting {
  std::string folder;  // The session runs here, wherever its commands do.
  bool headless = false;
};
Setting setting_of(const std::string& transcript, const std::string& cwd);

}  // namespace canary::codex

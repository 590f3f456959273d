// What a plugin knows about the session at the time of an event. docs/plugin-abi.md describes each fact.
#pragma once

#include <array>

#include "util/value.hpp"

namespace canary {

// It says where the size of a window came from. With `readings`, the session outgrew a smaller one.
enum class WindowSource : uint8_t { unknown, config, setting, client, model, readings, guess };
constexpr auto names_of(WindowSource /*any*/) {
  return std::to_array<std::string_view>(
      {"unknown", "config", "setting", "client", "model", "readings", "guess"});
}

struct Window {
  int64_t size = 0;
  bool guessed = false;
  std::optional<int64_t> compact_at = {};  // There is none if it is unknown, or if the client never compacts.
  WindowSource source = WindowSource::unknown;
  std::string set_by = {};  // It names the client's setting, if that is the source.

  bool operator==(const Window&) const = default;
};

struct Facts {
  std::string id;
  std::string agent;
  std::string client;
  std::string project;
  std::string repository;
  std::optional<int64_t> process;
  std::string transcript;
  std::string resume_command;
  std::string home;
  std::string data;
  std::string language;
  std::string model;
  std::optional<int64_t> tokens;
  Window window;
  std::string first_prompt;
  std::string latest_prompt;
  int64_t turn = 0;
  int64_t subagent_edits = 0;
  std::vector<std::string> changed_files;
  std::vector<std::string> todos;
  std::vector<std::string> standing_rules;
  std::optional<int64_t> started;
  int64_t now = 0;
  std::optional<int64_t> reset_at;
  bool scan = false;
  bool unattended = false;
  bool behind = false;
  bool read_only = false;
  bool can_refuse = false;
  bool can_ask = false;
  std::string branch;
  bool can_instruct = false;
  Value given;  // A [[tests]] table can give any fact. Those facts win over the members.
};

}  // namespace canary

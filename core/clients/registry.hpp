// The clients that canary knows. To add one, give it a folder beside this file and a line in registry.cpp.
#pragma once

#include <span>

#include "clients/client.hpp"

namespace canary {

std::span<const Client* const> all_clients();

// This is Claude Code.
const Client& default_client();

// A name of "" means the default, as in state from before there were others. It throws for an unknown name.
const Client& client_named(std::string_view name);

struct Transcript {
  const Client& client;
  std::string session_id;  // It is "" unless the file is the main transcript of a session.
};

// It gives nothing if no client knows the file, and throws for a format that canary does not read.
std::optional<Transcript> identify_transcript(const std::string& path);

std::vector<TranscriptFolder> transcript_folders();

// It gives the id of the session whose shell runs this command, or "".
std::string current_session();

}  // namespace canary

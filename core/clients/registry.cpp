#include "clients/registry.hpp"

#include <ranges>

#include "clients/claude/claude.hpp"
#include "clients/codex/codex.hpp"
#include "clients/formats.hpp"
#include "clients/gemini/gemini.hpp"
#include "config/options.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary {

namespace {

// It is the first line, or else the whole file if that is one JSON document. After a stray line, it is the
// second.
Value first_record(const os::File& file, std::string_view start) {
  const size_t end = start.find('\n');
  if (auto line = parse_json(start.substr(0, end))) return std::move(*line);
  const std::string more = file.read_at(0, std::min<uint64_t>(file.size(), 16 * os::megabyte));
  if (auto line = parse_json(std::string_view(more).substr(0, more.find('\n')))) return std::move(*line);
  if (auto document = parse_json(more)) return std::move(*document);
  return parse_json(text::first_line(std::string_view(more).substr(more.find('\n') + 1))).value_or(Value());
}

}  // namespace

std::span<const Client* const> all_clients() {
  static const std::array clients{&claude::client, &codex::client, &gemini::client};
  return clients;
}

const Client& default_client() {
  return claude::client;
}

const Client& client_named(std::string_view name) {
  if (name.empty()) return default_client();
  Value names;
  for (const Client* client : all_clients()) {
    if (client->name == name) return *client;
    names.push(client->name);
  }
  throw std::runtime_error(text::format("there is no client \"{}\"; {}", name, suggest(name, names)));
}

std::optional<Transcript> identify_transcript(const std::string& path) {
  const auto file = os::File::open(path);
  if (!file) return std::nullopt;
  const std::string start = file->read_at(0, 32'768);
  const Value first = first_record(*file, start);
  if (const std::string format = unread_format(first, start); !format.empty())
    throw std::runtime_error(text::format("{}:1: canary does not read {}", path, format));
  // Claude Code takes any transcript whose name could be a session's id, so it is asked last.
  for (const Client* client : all_clients() | std::views::reverse) {
    if (const auto id = client->identify(path, first)) return Transcript{*client, *id};
  }
  return std::nullopt;
}

std::vector<TranscriptFolder> transcript_folders() {
  std::vector<TranscriptFolder> folders;
  for (const Client* client : all_clients())
    std::ranges::copy(client->transcript_folders(), std::back_inserter(folders));
  return folders;
}

std::string current_session() {
  // Another client may have been started from Claude Code's shell, and then has its variables too.
  for (const Client* client : all_clients() | std::views::reverse) {
    if (std::string id = os::variable(client->session_variable); !id.empty()) return id;
  }
  return "";
}

}  // namespace canary

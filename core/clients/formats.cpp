#include "clients/formats.hpp"

#include <algorithm>
#include <array>

#include "util/strings.hpp"

namespace canary {
namespace {

struct Format {
  std::string_view type;
  std::string_view keys;  // Its first value has all of these.
  std::string_view name;
};

constexpr auto formats = std::to_array<Format>({
    {"", "display timestamp",
     "Claude Code's list of past prompts; name a transcript in its folder `projects`"},
    {"result", "", "the output of `claude -p`; name the transcript in its folder `projects`"},
    {"", "id instructions",
     "a Codex transcript from before September 2025, which has no token counts; leave it out"},
    {"thread.started", "",
     "the output of `codex exec --json`; name the transcript in Codex's folder `sessions`"},
    {"", "session_id ts", "Codex's list of past prompts; name a transcript in its folder `sessions`"},
    {"", "projectHash messages",
     "Gemini CLI's older chats, which are one JSON document; `gemini --resume` turns one into a .jsonl file"},
    {"*", "sessionId messageId",
     "Gemini CLI's list of past prompts; name a transcript in the folder `chats` beside it"},
    {"init", "timestamp",
     "the output of `gemini --output-format stream-json`; name the transcript in Gemini's folder `chats`"},
    {"", "session_id response",
     "the output of `gemini --output-format json`; name the transcript in Gemini's folder `chats`"},
    {"session", "id cwd", "the sessions of Pi; leave this one out"},
    {"", "info messages", "the sessions of OpenCode; leave this one out"},
    {"", "info parts", "the sessions of OpenCode; leave this one out"},
    {"*", "sessionID", "the sessions of OpenCode; leave this one out"},
});

}  // namespace

std::string unread_format(const Value& first, std::string_view start) {
  if (start.starts_with("\x28\xb5\x2f\xfd")) return "a compressed Codex transcript; unpack it with `zstd -d`";
  if (start.starts_with("\x1f\x8b")) return "a compressed transcript; unpack it with `gunzip`";
  const Value& record = first.is_list() ? first.at(0) : first;
  const auto has = [&](std::string_view key) {
    for (const auto& [name, _] : record) {
      if (name == key) return true;
    }
    return false;
  };
  for (const auto& [type, keys, name] : formats) {
    if (record["type"].text().starts_with("file-history")) break;
    if ((type == "*" || record["type"].text() == type) && std::ranges::all_of(text::split(keys), has))
      return std::string(name);
  }
  return "";
}

}  // namespace canary

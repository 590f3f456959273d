#include "clients/codex/codex.hpp"

#include "clients/codex/decoder.hpp"
#include "clients/codex/hooks.hpp"
#include "clients/codex/installer.hpp"
#include "clients/codex/instructions.hpp"
#include "clients/codex/rollout.hpp"
#include "clients/codex/settings.hpp"
#include "clients/codex/tools.hpp"
#include "clients/codex/window.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace canary::codex {
namespace {

// Codex rejects a slash command that it does not know, so the person types ours as plain words.
constexpr auto spellings = std::to_array<Spelling>({{"/canary ", "canary "}, {"!canary ", "canary "}});

// They are in folders for the year, the month and the day. The daemon makes a folder that it is to watch,
// so there is none for a user without Codex.
std::vector<TranscriptFolder> transcript_folders() {
  if (!os::file_info(home())) return {};
  std::vector<TranscriptFolder> folders{{home() + "/sessions", 3}};
  if (os::file_info(home() + "/archived_sessions")) folders.push_back({home() + "/archived_sessions", 0});
  return folders;
}

// The model reads its skills and memories from these folders.
bool is_own_file(const std::string& path) {
  return pathname::is_within(path, home()) || pathname::is_within(path, os::variable("HOME") + "/.agents");
}

// Codex reads its config once, when a session starts.
std::optional<Value> changed_window_settings(const std::string& project, const Value& known,
                                             Asker /*asker*/) {
  return known.null() ? std::optional(window_settings(project)) : std::nullopt;
}

}  // namespace

const Client client{.name = "codex",
                    .resume_command = "codex resume",
                    .spellings = spellings,
                    .read_hook = read_hook,
                    .write_answer = write_answer,
                    .transcript_folders = transcript_folders,
                    .identify = identify,
                    .decoder = make_decoder,
                    .describe_call = describe_call,
                    .is_own_file = is_own_file,
                    .session_variable = "CODEX_SESSION_ID",
                    .instruction_files = instruction_files,
                    .window_settings = window_settings,
                    .window = find_window,
                    .changed_window_settings = changed_window_settings,
                    .process_names = "codex",
                    .reports_window = true,
                    .installer = installer};

}  // namespace canary::codex

#include "clients/gemini/gemini.hpp"

#include "clients/gemini/chat.hpp"
#include "clients/gemini/decoder.hpp"
#include "clients/gemini/hooks.hpp"
#include "clients/gemini/installer.hpp"
#include "clients/gemini/instructions.hpp"
#include "clients/gemini/settings.hpp"
#include "clients/gemini/tools.hpp"
#include "clients/gemini/window.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace canary::gemini {
namespace {

constexpr auto spellings = std::to_array<Spelling>({{"/compact", "/compress"}});

// They are in PROJECT/chats. The daemon makes a folder that it is to watch, so there is none for a user
// without Gemini.
std::vector<TranscriptFolder> transcript_folders() {
  if (!os::file_info(home())) return {};
  std::vector<TranscriptFolder> folders{{home() + "/tmp", 2}};
  // Under macOS's Seatbelt, they go here.
  if (const std::string cache = os::home_folder() + "/.cache/.gemini/tmp"; os::file_info(cache))
    folders.push_back({cache, 2});
  return folders;
}

// It keeps plans and long outputs there, and has the model read them back.
bool is_own_file(const std::string& path) {
  return pathname::is_within(path, home());
}

std::optional<Value> changed_window_settings(const std::string& project, const Value& known,
                                             Asker /*asker*/) {
  if (!known.null() && known["stamp"].integer() == settings_stamp(project)) return std::nullopt;
  return window_settings(project);
}

}  // namespace

// Only a hook has the session's variable. The model's shell gets none.
const Client client{.name = "gemini",
                    .resume_command = "gemini --resume",
                    .shell_tool = shell_tool,
                    .spellings = spellings,
                    .read_hook = read_hook,
                    .write_answer = write_answer,
                    .transcript_folders = transcript_folders,
                    .identify = identify,
                    .decoder = make_decoder,
                    .describe_call = describe_call,
                    .is_own_file = is_own_file,
                    .session_variable = "GEMINI_SESSION_ID",
                    .instruction_files = instruction_files,
                    .window_settings = window_settings,
                    .window = find_window,
                    .changed_window_settings = changed_window_settings,
                    .process_names = "node gemini MainThread",
                    .installer = installer};

}  // namespace canary::gemini

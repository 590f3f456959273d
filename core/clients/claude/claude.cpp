#include "clients/claude/claude.hpp"

#include "clients/claude/decoder.hpp"
#include "clients/claude/hooks.hpp"
#include "clients/claude/installer.hpp"
#include "clients/claude/instructions.hpp"
#include "clients/claude/mod.hpp"
#include "clients/claude/settings.hpp"
#include "clients/claude/tools.hpp"
#include "clients/claude/window.hpp"
#include "config/paths.hpp"
#include "model/id.hpp"
#include "os/files.hpp"
#include "util/fields.hpp"
#include "util/format.hpp"
#include "util/json.hpp"

namespace canary::claude {
namespace {

std::optional<std::string> identify(const std::string& path, const Value& /*first*/) {
  const std::string id = os::stem_of(path);
  return is_id(id) && !id.starts_with("agent-") ? std::optional(id) : std::nullopt;
}

// Each project has a folder in there.
std::vector<TranscriptFolder> transcript_folders() {
  return {{paths::home() + "/projects", 1}};
}

Value window_settings(const std::string& project) {
  return to_value(WindowSettings::read(project));
}

Window window(const WindowEvidence& evidence, const Value& settings, int64_t configured) {
  return find_window(evidence, from_value<WindowSettings>(settings), configured);
}

std::optional<Value> changed_window_settings(const std::string& project, const Value& known, Asker asker) {
  const Value variables = asker == Asker::session ? WindowSettings::own_variables() : known["variables"];
  if (WindowSettings::stamp_of(project, variables) == known["stamp"].integer()) return std::nullopt;
  return to_value(WindowSettings::read(project, variables));
}

bool is_busy_since(int64_t process, int64_t time) {
  const auto record =
      os::read_file(text::format("{}/sessions/{}.json", paths::home(), process), os::megabyte);
  const Value said = parse_json(record.value_or("")).value_or(Value());
  return said["status"].is("busy") && said["statusUpdatedAt"].integer() > time;
}

constexpr Screen screen{read_display, write_display, read_status, mod_may_answer};

}  // namespace

const Client client{.name = "claude",
                    .resume_command = "claude --resume",
                    .read_hook = read_hook,
                    .write_answer = write_answer,
                    .screen = &screen,
                    .transcript_folders = transcript_folders,
                    .identify = identify,
                    .decoder = make_decoder,
                    .describe_call = describe_call,
                    .is_own_file = is_own_file,
                    .session_variable = session_variable,
                    .instruction_files = find_instructions,
                    .window_settings = window_settings,
                    .window = window,
                    .changed_window_settings = changed_window_settings,
                    .is_busy_since = is_busy_since,
                    .pays_by_token = pays_by_token,
                    .installer = installer};

}  // namespace canary::claude

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "clients/registry.hpp"
#include "config/paths.hpp"
#include "session/pins.hpp"
#include "session/state.hpp"

namespace canary::cli {
namespace {

// The shell may be anywhere in the project.
std::string project_of(const std::string& session_id) {
  if (const auto state = peek_session(session_id); state && !state->project.empty()) return state->project;
  for (std::string folder = paths::project(); folder.size() > 1 && folder != os::variable("HOME");
       folder = os::parent_of(folder)) {
    if (os::file_info(folder + "/.git")) return folder;
  }
  return paths::project();
}

}  // namespace

int pin(const std::vector<std::string>& words, bool for_project) {
  std::string all;
  for (const auto& word : words) all.append(all.empty() ? "" : " ").append(word);
  const std::string session_id = current_session();
  print(edit_pins(all, for_project ? "" : session_id, project_of(session_id)));
  return 0;
}

}  // namespace canary::cli

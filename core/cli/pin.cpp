#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "clients/registry.hpp"
#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "session/pins.hpp"
#include "session/state.hpp"

namespace canary::cli {

int pin(const std::vector<std::string>& words, bool for_project) {
  std::string all;
  for (const auto& word : words) all.append(all.empty() ? "" : " ").append(word);
  const std::string session_id = current_session();
  // The session's shell may have left the project.
  const auto state = peek_session(session_id);
  const std::string project = state && !state->project.empty() ? state->project : paths::project();
  print(edit_pins(all, for_project ? "" : session_id, repository_of(project)));
  return 0;
}

}  // namespace canary::cli

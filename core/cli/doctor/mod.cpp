// A mod fails in silence, so only a session that it has spoken in shows that it works.
#include "drivers/mod.hpp"

#include "cli/doctor/checks.hpp"
#include "cli/setup/parts.hpp"
#include "clients/installer.hpp"
#include "session/state.hpp"

namespace canary::cli {

void check_mod(const Client& client, const Extras& extras, bool has_plugin) {
  const auto installed = os::file_info(extras.mod_places().code);
  if (!installed && !has_plugin)
    return Checkup::note(
        "there is no mod, so no key and no `auto_action` can compact; `canary install --mod` adds it");

  if (const auto changed = changed_mod_file())
    return Checkup::note(*changed +
                         " has been changed, so the mod may not run; delete it, and run `canary install`");

  const int64_t since = installed ? installed->modified : 0;
  for (const std::string& id : stored_sessions(since)) {
    if (has_heard_from_mod(id))
      return Checkup::good(text::format("the mod was alive in the latest session ({})", text::short_id(id)));
    const SessionState state = read_session(id);
    if (state.client != client.name || !state.has_person || state.conversation.turns == 0 ||
        state.conversation.started < since)
      continue;
    return Checkup::note(text::format(
        "the mod was not alive in the latest session ({}), so no key and no `auto_action` could compact; the "
        "checks ran as usual. Update {}, and see that canary is enabled under /plugin",
        text::short_id(id), client.installer().title()));
  }
  Checkup::good("the mod has not run yet; it starts with your next session");
}

}  // namespace canary::cli

#include "drivers/display.hpp"

#include "clients/installer.hpp"
#include "clients/registry.hpp"
#include "config/paths.hpp"
#include "session/state.hpp"

namespace canary {
namespace {

// Then those settings decide whether the token shows, and not the plugin.
bool has_canary(const ClientSettings& settings) {
  return std::ranges::any_of(
      settings.hooks, [](const auto& event) { return std::ranges::any_of(event.second, is_canary_hook); });
}

}  // namespace

bool is_token_to_show(const Client& client, const std::string& cwd) {
  const Extras& extras = *client.installer().extras();
  if (os::file_info(extras.mod_places().display_hook)) return false;
  auto settings = client.installer().in_force(paths::project(cwd));
  return has_canary(settings) && std::ranges::none_of(settings.hooks[extras.display_event()], is_canary_hook);
}

std::optional<std::string> answer_display(const HookInput& input) {
  const Client& client = client_named(input.client);
  const auto request = client.screen != nullptr ? client.screen->read_display(input.payload) : std::nullopt;
  if (!request) return std::nullopt;
  const auto state = peek_session(request->session_id);
  if (!state) return "";
  const std::string shown = state->secrets.hide(request->lines, request->ends_message);
  if (shown == request->lines) return "";
  if (input.from_plugin && has_canary(client.installer().in_force(paths::project(request->cwd)))) return "";
  return client.screen->write_display(shown);
}

}  // namespace canary

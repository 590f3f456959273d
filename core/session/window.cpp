#include "session/window.hpp"

#include "util/strings.hpp"

namespace canary {
namespace {

// It gives an empty state if the client's latest session in the project has ended, or if there is none.
SessionState open_session_in(const std::string& project, const Client& client) {
  for (const std::string& id : stored_sessions()) {
    const auto state = peek_session(id);
    if (state && state->client == client.name && state->project == project)
      return state->overview.ended ? SessionState() : read_session(id);
  }
  return {};
}

}  // namespace

void adopt_window_settings(const Client& client, Value settings, SessionState& state) {
  Gauge& gauge = state.conversation.gauge;
  Gauge afresh = gauge;
  afresh.set_peak_aside();
  const auto size_under = [&](const Value& given) { return client.window(afresh.evidence(), given, 0).size; };
  if (size_under(settings) != size_under(state.window_settings)) gauge = std::move(afresh);
  state.window_settings = std::move(settings);
}

Window present_window(const Client& client, const SessionState& peeked, const StatusRequest& latest) {
  Window stored = peeked.overview.stored_window();
  // The client has no say in the first, and nothing is known of how the second was found.
  if (stored.source == WindowSource::config || stored.source == WindowSource::unknown) return stored;

  SessionState state = read_session(peeked.id);
  Gauge& gauge = state.conversation.gauge;
  const WindowEvidence before = gauge.evidence();
  gauge.report(latest.model, latest.context_size);
  auto settings = client.changed_window_settings(state.project, state.window_settings, Asker::outside);
  if (!settings && gauge.evidence() == before) return stored;
  if (settings) adopt_window_settings(client, std::move(*settings), state);
  return client.window(gauge.evidence(), state.window_settings, 0);
}

std::pair<std::string, Window> window_in(const std::string& project, const Client& client,
                                         int64_t configured) {
  SessionState state = open_session_in(project, client);
  Gauge& gauge = state.conversation.gauge;
  // A setting that is made in this terminal holds for a new session, and not for one that is running.
  const Asker asker = state.id.empty() ? Asker::session : Asker::outside;
  if (auto settings = client.changed_window_settings(project, state.window_settings, asker))
    adopt_window_settings(client, std::move(*settings), state);
  const std::string& chosen = state.window_settings["model"].text();
  if (gauge.evidence().model.empty()) gauge.report(chosen.empty() ? "default" : chosen, 0);
  return {gauge.evidence().model, client.window(gauge.evidence(), state.window_settings, configured)};
}

std::string explain_source(const Window& window) {
  switch (window.source) {
    case WindowSource::config:
      return "set by `window` in canary's config";
    case WindowSource::setting:
      return "set by " + window.set_by;
    case WindowSource::client:
      return "as the client reported";
    case WindowSource::model:
      return "from canary's table of models";
    case WindowSource::readings:
      return text::format("{}, since the session outgrew a smaller window",
                          window.guessed ? "a guess" : "assumed");
    case WindowSource::guess:
      return "a guess, since canary does not know the model";
    case WindowSource::unknown:
      break;
  }
  return "as an earlier release of canary found";
}

}  // namespace canary

// It runs every second, so as a rule it reads one stored overview. It loads no config and no plugin.
#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/statusline/bird.hpp"
#include "clients/registry.hpp"
#include "drivers/status_command.hpp"
#include "os/streams.hpp"
#include "session/health.hpp"
#include "session/mutes.hpp"
#include "session/usage_reset.hpp"
#include "session/window.hpp"
#include "util/encoding.hpp"

namespace canary::cli {
namespace {

constexpr os::Milliseconds status_input_limit = 300;
constexpr os::Milliseconds status_hard_limit = 1950;

std::optional<SessionState> session_of(const StatusRequest& request) {
  if (!request.session_id.empty()) return peek_session(request.session_id);
  const auto ids = stored_sessions();
  return ids.empty() ? std::nullopt : peek_session(ids.front());
}

int64_t percent_of(int64_t tokens, int64_t window) {
  return window > 0 ? (tokens * 100 + window / 2) / window : -1;
}

// If the client's figure is not ours, a command may have changed the window since the last hook.
Window window_of(const SessionState& state, const StatusRequest& request) {
  const bool is_in_doubt =
      request.tokens > 0 && request.percent != percent_of(request.tokens, state.overview.window);
  return is_in_doubt ? present_window(client_named(state.client), state, request)
                     : state.overview.stored_window();
}

Bird observe(const StatusRequest& request) {
  const SessionState state = session_of(request).value_or(SessionState());
  const Overview& overview = state.overview;
  Bird bird{.health = current_health(client_named(state.client), state), .is_doubted = overview.is_doubted};
  bird.muted = load_mute(state.id).describe();
  if (overview.activity.state != Doing::working) bird.cache = request.cache;
  if (overview.ended && bird.health == Health::ok) bird.health = Health::idle;

  // The request's reading is the newer one, and the session's window is the one that the alarms use.
  const int64_t tokens = request.has_context ? request.tokens : overview.tokens;
  const Window window = window_of(state, request);
  // Only a reading that the session has not yet weighed can disprove its window.
  const bool fits = window.size > 0 && (tokens <= window.size || tokens == overview.tokens);
  if (tokens > 0 && fits && (!window.guessed || request.percent < 0)) {
    bird.percent = percent_of(tokens, window.size);
    bird.guessed = window.guessed;
    bird.level = context_level(overview, tokens, window.size, window.guessed);
  } else if (request.percent > 0 || (request.percent == 0 && tokens > 0)) {
    bird.percent = request.percent;
    // Some levels may be in tokens, so this works out the window that the client has divided by.
    const int64_t used = tokens > 0 ? tokens : request.percent;
    bird.level = context_level(overview, used, used * 100 / std::max<int64_t>(request.percent, 1), false);
  }
  return bird;
}

StatusCommand wrapped_in(const std::vector<std::string_view>& words) {
  StatusCommand wrapped;
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "--wrap") wrapped.command = words[i];
    if (words[i - 1] == "--wrap-encoded") wrapped.command = percent_decoded(words[i]);
    if (words[i - 1] == "--every") {
      wrapped.every = std::min(std::strtol(std::string(words[i]).c_str(), nullptr, 10), 86'400L) * 1000;
    }
  }
  return wrapped;
}

// One part's failure must not blank the other's line.
void attempt(const std::function<void()>& part) noexcept try { part(); } catch (...) {
  return;
}

}  // namespace

int statusline(const std::vector<std::string_view>& words) noexcept try {
  os::exit_cleanly_within(status_hard_limit);
  const std::string input = os::is_terminal(os::Stream::input)
                                ? ""
                                : os::read_input(os::megabyte, os::Deadline(status_input_limit));
  const StatusRequest request = default_client().screen->read_status(parse_json(input).value_or(Value()));
  const StatusCommand wrapped = wrapped_in(words);

  Bird bird;
  std::string theirs;
  attempt([&] { bird = observe(request); });
  attempt([&] {
    if (request.reset_at > 0) note_usage_reset(request.reset_at);
  });
  if (!wrapped.command.empty()) attempt([&] { theirs = output_of(wrapped, request, input); });
  print_raw(theirs + draw(bird) + "\n");
  return 0;
} catch (...) {
  return 0;
}

}  // namespace canary::cli

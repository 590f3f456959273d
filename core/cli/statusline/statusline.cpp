// It runs every second, so it reads one stored overview and loads no config and no plugin.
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

namespace canary::cli {
namespace {

constexpr os::Milliseconds input_limit = 300;
constexpr os::Milliseconds hard_limit = 1950;

std::optional<SessionState> session_of(const StatusRequest& request) {
  if (!request.session_id.empty()) return peek_session(request.session_id);
  const auto ids = stored_sessions();
  return ids.empty() ? std::nullopt : peek_session(ids.front());
}

Bird observe(const StatusRequest& request) {
  const SessionState state = session_of(request).value_or(SessionState());
  const Overview& overview = state.overview;
  Bird bird{.health = current_health(client_named(state.client), state)};
  bird.muted = load_mute(state.id).describe();
  if (overview.ended && bird.health == Health::ok) bird.health = Health::idle;

  // The request's reading is the newer one, and the session's window is the one that the alarms use.
  const int64_t tokens = request.has_context ? request.tokens : overview.tokens;
  const bool window_holds = tokens <= overview.window && (!overview.window_guessed || request.percent < 0);
  if (tokens > 0 && window_holds) {
    bird.percent = (tokens * 100 + overview.window / 2) / overview.window;
    bird.guessed = overview.window_guessed;
    bird.level = context_level(overview, tokens, overview.window, bird.guessed);
  } else if (request.percent > 0 || (request.percent == 0 && tokens > 0)) {
    bird.percent = request.percent;
    bird.level = context_level(overview, request.percent, 100, false);
  }
  return bird;
}

StatusCommand wrapped_in(const std::vector<std::string_view>& words) {
  StatusCommand wrapped;
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "--wrap") wrapped.command = words[i];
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
  os::exit_cleanly_within(hard_limit);
  const std::string input =
      os::is_terminal(os::Stream::input) ? "" : os::read_input(os::megabyte, os::Deadline(input_limit));
  const StatusRequest request = default_client().read_status(parse_json(input).value_or(Value()));
  const StatusCommand wrapped = wrapped_in(words);

  Bird bird;
  std::string theirs;
  attempt([&] { bird = observe(request); });
  attempt([&] {
    // An idle session still reports the reset that it last heard of.
    if (request.reset_at > os::now() && request.reset_at != load_usage_reset())
      save_usage_reset(request.reset_at);
  });
  if (!wrapped.command.empty()) attempt([&] { theirs = output_of(wrapped, request, input); });
  print_raw(theirs + draw(bird) + "\n");
  return 0;
} catch (...) {
  return 0;
}

}  // namespace canary::cli

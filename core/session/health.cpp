#include "session/health.hpp"

#include "config/built_in.hpp"
#include "config/toml.hpp"
#include "engine/secrets.hpp"
#include "os/process.hpp"
#include "session/peek.hpp"
#include "session/reader.hpp"

namespace canary {

// The end of a turn is written after its Stop hooks, so a hook would have been there by then.
Health current_health(const Client& client, const SessionState& state) try {
  if (state.overview.has_slipped) return Health::broken;
  if (state.overview.health != Health::ok) return state.overview.health;
  const auto file = os::File::open(state.transcript);
  const bool unchecked = file && has_turn_since(client, *file, state.cursor.offset, state.overview.updated);
  return unchecked ? Health::idle : Health::ok;
} catch (const std::runtime_error&) {
  return Health::idle;  // No hook can read the transcript either.
}

Activity present_activity(const Client& client, const SessionState& state) {
  const Overview& overview = state.overview;
  Activity activity = overview.activity;
  const bool is_open = activity.state == Doing::working || activity.state == Doing::waiting;
  try {
    // Each turn starts with a hook, so only one that is open can have come to an end unseen.
    const auto file = is_open || !state.hooked ? os::File::open(state.transcript) : std::nullopt;
    if (file && file->size() > state.cursor.offset) {
      const auto decoder = client.decoder("", {});
      Reader reader(
          *file, std::max(state.cursor.offset, file->size() - std::min<uint64_t>(file->size(), os::megabyte)),
          *decoder);
      while (const auto line = reader.next()) {
        if (line->agent.empty()) activity.follow(*line);
      }
      activity.text = text::one_line(Secrets().redact(activity.text), 300);
    }
    if (activity.reason == "permission" && client.is_busy_since(overview.process, activity.since))
      activity = {Doing::working, activity.since};
  } catch (const std::runtime_error&) {
    activity = overview.activity;  // What the hooks have told still holds.
  }
  if (overview.ended) {
    if (activity.state == Doing::working || activity.reason == "permission")
      activity = {Doing::done, overview.updated, "interrupted"};
    if (activity.state == Doing::waiting) activity.state = Doing::done;
  } else if (overview.process != 0 && !os::is_running(overview.process)) {
    activity = {Doing::gone, overview.updated, "", activity.text};
  }
  return activity;
}

std::string context_level(const Overview& overview, int64_t tokens, int64_t window, bool guessed) {
  Value published;
  for (const auto& [_, status] : overview.status) {
    if (status["levels"].is_table()) published = status;
  }
  // Until a detector has published any, those of the default config hold.
  for (const auto& [_, options] :
       published.null() ? parse_toml(built_in("config/canary.toml"))["detectors"] : Value()) {
    if (!options["yellow"].null()) published.field("percents") = options;
  }
  for (const std::string name : {"red", "orange", "yellow"}) {
    // The window may have changed since the levels were published.
    const Value& percent = published["percents"][name];
    const double start = percent.null() ? published["levels"][name].real()
                                        : percent.real() * static_cast<double>(window) / 100;
    if (static_cast<double>(tokens) >= start)
      return guessed && !percent.null() && name == "red" ? "orange" : name;
  }
  return "green";
}

}  // namespace canary

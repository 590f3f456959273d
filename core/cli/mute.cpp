#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/sessions.hpp"
#include "config/config.hpp"
#include "config/options.hpp"
#include "session/mutes.hpp"
#include "session/state.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

os::Milliseconds read_duration(const std::string& given) {
  constexpr std::array<int64_t, 4> seconds_in{86'400, 3600, 60, 1};
  const Value parts = first_match(R"(^(?:(\d{1,4})d)?(?:(\d{1,4})h)?(?:(\d{1,6})m)?(?:(\d{1,6})s)?$)", given);
  int64_t seconds = 0;
  for (size_t i = 0; i < seconds_in.size(); ++i)
    seconds += std::stoll("0" + parts.at(i + 1).text()) * seconds_in.at(i);
  if (seconds > 0) return seconds * 1000;
  throw std::runtime_error(
      text::format("--for cannot be \"{}\"; give a time such as 45s, 30m, 2h or 1h30m", given));
}

Value detectors_in(const std::string& project) {
  const Config config = Config::for_project(project);
  Value names = Value::list();
  for (const auto& [_, pipeline] : config["pipelines"]) {
    for (const auto& [unused, name] : pipeline["detectors"]) {
      if (!names.has(name.text())) names.push(name);
    }
  }
  return names;
}

}  // namespace

int mute(const MuteOptions& options) {
  const int64_t end = options.time ? os::now() + read_duration(*options.time) : Mute::for_good;
  const std::string id = choose_session(options.session_id);
  const Value known = detectors_in(peek_session(id).value_or(SessionState()).project);

  Mute muted = options.detectors.empty() ? Mute{{{std::string(Mute::every_detector), end}}} : load_mute(id);
  for (const std::string& name : options.detectors) {
    if (!known.has(name))
      throw std::runtime_error(text::format("there is no detector \"{}\"; {}", name, suggest(name, known)));
    muted.until[name] = end;
  }
  save_mute(id, muted);
  print(
      text::format("Muted in session {}: {}. Findings are still recorded, and refusals still hold. "
                   "`/canary unmute` ends it.",
                   id.substr(0, 8), muted.describe()));
  return 0;
}

int unmute(const std::string& session_id) {
  const std::string id = choose_session(session_id);
  const bool was_muted = !load_mute(id).until.empty();
  if (was_muted) save_mute(id, {});
  print(text::format("Session {} is {} muted.", id.substr(0, 8), was_muted ? "no longer" : "not"));
  return 0;
}

}  // namespace canary::cli

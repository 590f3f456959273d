#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/duration.hpp"
#include "cli/sessions.hpp"
#include "clients/registry.hpp"
#include "config/catalogue.hpp"
#include "config/config.hpp"
#include "config/options.hpp"
#include "session/mutes.hpp"
#include "session/state.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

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

// `canary status` shows an alarm's code, so that stands for its detector. Only its own code mutes an urgent
// one.
std::string checked_name(const std::string& name, const SessionState& state) {
  const Value known = detectors_in(state.project);
  if (known.has(name) || load_mute(state.id).until.contains(name)) return name;
  std::string detector;
  for (const auto& [_, finding] : state.overview.findings) {
    if (!finding["code"].is(name) || !known.has(finding["detector"].text())) continue;
    if (finding["urgent"].flag()) return name;
    detector = finding["detector"].text();
  }
  if (!detector.empty()) return detector;
  throw std::runtime_error(text::format("there is no detector \"{}\"; {}", name, suggest(name, known)));
}

}  // namespace

int mute(const MuteOptions& options) {
  const int64_t end = options.time ? os::now() + read_duration("--for", *options.time) : Mute::for_good;
  const std::string id = choose_session(options.session_id);
  const SessionState state = peek_session(id).value_or(SessionState());

  Mute muted = options.detectors.empty() ? Mute{{{std::string(Mute::every_detector), end}}} : load_mute(id);
  for (const std::string& name : options.detectors) muted.until[checked_name(name, state)] = end;
  save_mute(id, muted);
  print(
      text::format("Muted in session {}: {}. Findings are still recorded, and refusals still hold. "
                   "`{}` ends it.",
                   text::short_id(id), muted.describe(),
                   respelled("/canary unmute", client_named(state.client).spellings)));
  return 0;
}

int unmute(const MuteOptions& options) {
  const std::string id = choose_session(options.session_id);
  Mute muted = load_mute(id);
  const SessionState state = peek_session(id).value_or(SessionState());
  if (options.detectors.empty()) muted = {};
  for (const std::string& name : options.detectors) muted.until.erase(checked_name(name, state));
  save_mute(id, muted);
  print(muted.until.empty()
            ? text::format("Session {} is not muted any more.", text::short_id(id))
            : text::format("Still muted in session {}: {}.", text::short_id(id), muted.describe()));
  return 0;
}

}  // namespace canary::cli

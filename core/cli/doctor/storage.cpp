// The checks that `canary doctor` makes of what canary has stored.
#include "cli/doctor/checks.hpp"
#include "cli/handoff.hpp"
#include "cli/setup/backups.hpp"
#include "cli/setup/plan.hpp"
#include "cli/token.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "session/mutes.hpp"
#include "session/pins.hpp"
#include "session/state.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

void check_writing(Checkup& checkup) try {
  const std::string probe = paths::sessions() + "/doctor.probe";
  os::write_file(probe, "\n");
  os::remove_file(probe);
  Checkup::good("state: " + paths::data());
} catch (const std::runtime_error& error) {
  checkup.fault(text::format("{}; make room or mend the folder's permissions", error.what()));
}

void check_pins(Checkup& checkup) try { edit_pins("list", "", ""); } catch (const std::runtime_error& error) {
  checkup.fault(error.what());
}

void check_token(Checkup& checkup) {
  if (const std::string empty = empty_token_fault(); !empty.empty()) checkup.fault(empty);
  const std::string token = paths::home() + "/canary-token";
  if (os::others_can_read(token))
    Checkup::note("others can read the token; run chmod 600 " + text::shell_quote(token));
  const std::string drift = paths::home() + "/canary-test-drift";
  if (os::file_info(drift))
    checkup.fault("test-drift is on, so every new session raises an alarm; delete " + drift);
}

void check_session(Checkup& checkup, const SessionState& state) {
  const std::string_view id = text::short_id(state.id);
  if (const std::string muted = load_mute(state.id).describe(); !muted.empty())
    Checkup::note(
        text::format("session {0} has muted {1}; `canary unmute --session {0}` ends that", id, muted));
  for (const auto& [key, memory] : state.plugins) {
    if (!memory.failed) continue;
    Checkup::note(text::format("{} failed {} ago in session {}; `canary notify {}` tries it again", key,
                               text::duration(os::now() - *memory.failed), id,
                               key.substr(key.find('.') + 1)));
  }
  const auto transcript = os::file_info(state.transcript);
  if (transcript && os::free_space(paths::data()) < transcript->size + os::megabyte) {
    checkup.fault(
        text::format("the disk is too full for a handoff of session {}; make room in {}", id, paths::data()));
  }
}

}  // namespace

void check_storage(Checkup& checkup) {
  check_writing(checkup);
  check_pins(checkup);
  if (const std::string damage = record_damage(); !damage.empty()) checkup.fault(damage);
  for (const auto& damage : handoff_damage()) checkup.fault(damage);
  for (const auto& backup : exposed_backups())
    checkup.fault(backup + " may hold keys, and git could take it; `canary install` moves it away");
  check_token(checkup);
}

void check_open_sessions(Checkup& checkup) {
  constexpr int64_t one_day = 86'400'000;
  for (const auto& id : stored_sessions()) {
    const auto seen = peek_session(id);
    if (seen && !seen->overview.ended && os::now() - seen->overview.updated < one_day)
      check_session(checkup, Store(id, 0).load(""));
  }
}

}  // namespace canary::cli

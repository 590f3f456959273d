#include "session/state.hpp"

#include <map>
#include <system_error>

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "model/abi.hpp"
#include "model/id.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr int state_version = 1;

std::string state_path(const std::string& id, const std::string& agent) {
  return text::format("{}/{}{}{}.json", paths::sessions(), id, agent.empty() ? "" : ".", agent);
}

}  // namespace

void Overview::add(const Alarm& raised, bool is_since_prompt) {
  constexpr size_t findings_kept = 5;
  const Finding& finding = raised.finding;
  // A halt is told by the session's state.
  if (finding.severity == Severity::debug || finding.is_halt()) return;
  const Value all = to_abi(raised);
  Value& kept = findings.push(Value::table({{"message", text::clip(finding.message, 1000)}}));
  for (const char* key : {"detector", "code", "severity", "time", "tokens"}) kept.add(key, all[key]);
  if (!finding.details.empty()) kept.add("details", text::clip(finding.details, 2000));
  if (finding.urgent) kept.add("urgent", true);
  if (finding.is_setup()) kept.add("class", "setup");
  if (to_json(finding.fields).size() < 2000) kept.add("fields", finding.fields);
  if (findings.size() > findings_kept) findings.erase(0);

  if (finding.severity < Severity::warning || !is_since_prompt) return;
  const bool is_slip = !finding.is_level() && !finding.is_opinion();
  if (is_slip || !has_slipped) alarm = finding.code;
  has_slipped = has_slipped || (is_slip && finding.action == Action::none);
  is_doubted = is_doubted || finding.is_opinion();
}

std::vector<std::string> SessionState::changed_files() const {
  Recap all = recap;
  for (const std::string& file : progress.changed_files()) std::erase(all.subagents_files, file);
  all.subagents_files.insert(all.subagents_files.begin(), progress.changed_files().begin(),
                             progress.changed_files().end());
  return all.subagents_files;
}

Store::Store(std::string session_id, os::Milliseconds patience) : id_(std::move(session_id)) {
  try {
    lock_ = os::Lock::take(text::format("{}/{}.lock", paths::sessions(), id_), patience);
  } catch (const std::system_error& error) {
    why_unlocked_ = error.what();
    return;
  }
  is_busy_ = !lock_;
  if (is_busy_) why_unlocked_ = "another process does not let go of the state of session " + id_;
}

SessionState read_session(const std::string& id, const std::string& agent) {
  auto state = from_value<SessionState>(load_stored(state_path(id, agent), state_version));
  state.id = id;
  state.agent = agent;
  return state;
}

SessionState Store::load(const std::string& agent) const {
  return read_session(id_, agent);
}

void Store::require_lock() const {
  if (!lock_) throw std::runtime_error(why_unlocked_);
}

void Store::save(const SessionState& state) const {
  require_lock();
  Value stored = to_value(state);
  stored.add("version", state_version);
  os::swap_in_file(state_path(id_, state.agent), to_json(stored));
}

std::optional<SessionState> peek_session(const std::string& id) {
  constexpr auto keys =
      std::to_array<std::string_view>({"version", "client", "project", "transcript", "cursor", "summary",
                                       "hooked", "secrets", "process", "late_problems"});
  const Value stored = is_id(id) ? load_stored(state_path(id, ""), state_version, keys) : Value();
  if (stored.null()) return std::nullopt;
  auto state = from_value<SessionState>(stored);
  state.id = id;
  return state;
}

std::vector<std::string> stored_sessions(int64_t used_since) {
  std::multimap<int64_t, std::string, std::greater<>> by_time;
  for (const auto& path : os::list_folder(paths::sessions())) {
    if (!path.ends_with(".json") || !is_id(os::stem_of(path))) continue;
    if (const auto info = os::file_info(path); info && info->modified >= used_since)
      by_time.emplace(info->modified, os::stem_of(path));
  }
  std::vector<std::string> ids;
  ids.reserve(by_time.size());
  for (const auto& [_, id] : by_time) ids.push_back(id);
  return ids;
}

}  // namespace canary

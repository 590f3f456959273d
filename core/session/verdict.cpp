#include "session/verdict.hpp"

namespace canary {
namespace {

// The end of a turn is written after its Stop hooks, so a hook would have been here by then.
bool has_unchecked_turn(const SessionState& state) {
  const auto file = os::File::open(state.transcript);
  if (!file || file->size() <= state.cursor.offset) return false;
  const uint64_t tail = file->size() - std::min<uint64_t>(file->size(), os::megabyte);
  claude::Reader reader(*file, std::max(state.cursor.offset, tail));
  for (bool replied = false; const claude::Line* line = reader.next();) {
    if (replied && (line->kind == claude::Line::Kind::turn_end || line->prompt)) return true;
    replied = replied ||
              (line->agent.empty() && line->stop_reason == "end_turn" && line->time > state.summary.updated);
  }
  return false;
}

}  // namespace

std::string current_health(const SessionState& state) {
  try {
    return state.summary.health == "ok" && has_unchecked_turn(state) ? "idle" : state.summary.health;
  } catch (const std::runtime_error&) {
    return "idle";  // no hook can read it either
  }
}

std::string context_level(const Summary& summary, int64_t tokens, int64_t window, bool guessed) {
  const auto size = static_cast<double>(window);
  Value levels = Value::table({{"yellow", size * 0.6}, {"orange", size * 0.75}, {"red", size * 0.9}});
  for (const auto& [_, status] : summary.status) {
    if (status["levels"].is_table() && window == summary.window) levels = status["levels"];
  }
  for (const std::string name : {"red", "orange", "yellow"}) {
    if (static_cast<double>(tokens) >= levels[name].real()) return guessed && name == "red" ? "orange" : name;
  }
  return "green";
}

}  // namespace canary

#include "drivers/scan/held_alarms.hpp"

#include "drivers/scan/profile.hpp"

namespace canary {
namespace {

// This keeps the memory bounded. A real session has far fewer alarms.
constexpr size_t most_held = 2000;

}  // namespace

void HeldAlarms::add_event(const Event& event, const Facts& facts) {
  if (const auto* result = event.as<ToolResult>()) {
    for (auto& [alarm, _] : held_) {
      if (alarm.call_id != result->id || alarm.call_id.empty() || alarm.refused) continue;
      alarm.refused = result->refused;
      if (!alarm.finding.fields["denied"].null() || result->refused)
        alarm.finding.fields.field("denied") = result->refused;
    }
  }
  const auto* usage = event.as<Usage>();
  if (usage == nullptr) return;
  int64_t& peak = peaks_[{event.agent, facts.model}];
  peak =
      std::max({peak, usage->tokens, facts.window.source == WindowSource::readings ? facts.window.size : 0});
}

void HeldAlarms::add_alarm(Alarm alarm, const Facts& facts) {
  held_.push_back({std::move(alarm), facts.model});
  if (held_.size() > most_held) release_oldest();
}

void HeldAlarms::finish() {
  while (!held_.empty()) release_oldest();
}

void HeldAlarms::release_oldest() {
  const auto& [alarm, model] = held_.front();
  const int64_t window = alarm.finding.is_level() ? alarm.finding.fields["window"].integer() : 0;
  if (window == 0 || peaks_[{alarm.agent, model}] <= window) pass_on_(alarm);
  held_.pop_front();
}

}  // namespace canary

// Reports each event with the session's facts, exactly as a plugin gets them. The golden files hold the
// result.
#include <canary/sdk.hpp>

namespace {

struct Witness : canary::Detector {
  static constexpr canary::About about{
      .name = "witness",
      .events =
          "prompt instructions usage tool_call tool_result reply compaction summary "
          "session_start before_prompt before_tool after_tools before_compact session_end reset",
      .subagents = true};

  void handle() const {
    report({.code = "seen", .fields = canary::table({{"event", event}, {"session", session}})});
  }
};

}  // namespace

CANARY_PLUGIN(Witness)

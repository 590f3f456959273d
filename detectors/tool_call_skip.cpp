// Most of what a model writes is narration around tool calls, and no canary rule applies to that.
#include <canary/sdk.hpp>

namespace {

struct ToolCallSkip : canary::Detector {
  static constexpr canary::About about{
      .name = "tool_call_skip",
      .help =
          "Hides a reply from the later detectors in its pipeline, unless it is a finished answer in prose.",
      .events = "reply",
      .subagents = true,
      .thrifty = true};

  void handle() const {
    if (!event.final()) skip_rest();
  }
};

}  // namespace

CANARY_PLUGIN(ToolCallSkip)

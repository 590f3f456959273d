// Most of what a model writes is narration around tool calls, and no canary rule applies to that.
#include <canary/sdk.hpp>

namespace {

struct ToolCallSkip : canary::typed::Detector {
  static constexpr canary::About about{
      .name = "tool_call_skip",
      .help =
          "Hides a reply from the later detectors in its pipeline, unless it is a finished answer in prose.",
      .events = "reply",
      .subagents = true};

  void handle() const {
    const bool cut_by_the_api = event.api_error() || event.stop_reason() == "refusal";
    if (event.tool_call() || event.empty() || event.interrupted() || cut_by_the_api) skip_rest();
  }
};

}  // namespace

CANARY_PLUGIN(ToolCallSkip)

// This detector reports every event of one kind, so that a test can put any finding through the pipelines.
#include <canary/sdk.hpp>

namespace {

struct Echo : canary::Detector {
  static constexpr canary::About about{
      .name = "echo",
      .events =
          "session_start before_prompt before_tool after_tools before_compact "
          "session_end prompt instructions tool_call tool_result reply summary",
      .subagents = true};
  std::string_view on = option("on", "before_prompt", "The kind of event.");
  std::string_view says = option("says", "", "The message; the event's text if empty.");
  std::string_view severity = option("severity", "warning", "");
  std::string_view audience = option("audience", "user", "");
  std::string_view action = option("action", "none", "");
  bool skip = option("skip", false, "");
  std::string_view secret = option("secret", "", "");
  canary::State<int64_t> count{"count"};

  void prepare() const { declare_secret(secret); }

  void handle() {
    if (kind != on) return;
    count = count + 1;
    result.field("findings")
        .push(canary::table({{"code", "echo"},
                             {"severity", severity},
                             {"audience", audience},
                             {"action", action},
                             {"message", says.empty() ? event["text"].text() : says},
                             {"fields", canary::table({{"count", int64_t{count}}, {"event", event}})}}));
    if (skip) skip_rest();
  }
};

}  // namespace

CANARY_PLUGIN(Echo)

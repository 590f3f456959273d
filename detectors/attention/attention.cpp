// A session that has stopped in another window costs its user the time until they look.
#include <canary/sdk.hpp>

using namespace canary;

struct Attention : Detector {
  static constexpr About about{
      .name = "attention",
      .help = "Tells you when a session has failed, or waits for your permission or answer.",
      .events = "halt",
      .subagents = true,
      .thrifty = true};

  void handle() const {
    constexpr int64_t stale_after = 60'000;
    const bool has_failed = event.reason() == "error";
    if (!has_failed && session.unattended()) return;
    const std::string words = text::one_line(event.text(), 200);
    const View fields = table({{"reason", event.reason()}, {"text", words}});
    const std::string what = phrase("halt_" + std::string(event.reason()));
    report({.code = has_failed ? "session_failed" : "session_waiting",
            .severity = has_failed ? Severity::warning : Severity::info,
            .message = what + (words.empty() ? "" : "\n  " + words) +
                       (has_failed ? "\n  " + phrase("halt_error_advice") : ""),
            .fields = fields,
            // A failure that shows only with the next prompt is no news to whoever has typed that.
            .repeat = !session.scan() && session.now() - event.time().value_or(session.now()) > stale_after,
            .brief = what,
            .topic = std::to_string(event.time().value_or(0)),
            .commands = event.reason() == "permission" ? View(list({words})) : View()});
  }
};

CANARY_PLUGIN(Attention)

// This sink shows a notification through the notify-send program.
#include "notification.hpp"

namespace {

using namespace canary;

// A notification daemon reads the body as markup, and notify-send expands backslashes in it first.
std::string escaped(std::string_view body) {
  return text::replace(text::escape_markup(body), "\\", "\\\\");
}

std::string_view urgency_of(Severity severity) {
  if (severity == Severity::critical) return "critical";
  if (severity == Severity::warning) return "normal";
  return "low";
}

struct NotifySend : Notification {
  static constexpr About about{.name = "notify_send", .help = "Shows a desktop notification on Linux."};

  static void prepare() { require_desktop("notify-send", " (install libnotify-bin)"); }

  void deliver(typed::Finding finding) const {
    const std::string_view urgency = urgency_of(finding.severity());
    run(list({"notify-send", "-a", "canary", "-u", urgency, "--", title(), escaped(body(finding))}));
  }
};

}  // namespace

CANARY_PLUGIN(NotifySend)

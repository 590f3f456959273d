// This sink shows a notification through AppleScript.
#include "notification.hpp"

namespace {

using namespace canary;

struct Osascript : Notification {
  static constexpr About about{.name = "osascript", .help = "Shows a desktop notification on macOS."};

  std::string_view sound =
      option("sound", "Basso", "Play this sound from /System/Library/Sounds. Use \"\" for silence.");

  static void prepare() { require_desktop("osascript", ""); }

  // All text reaches the script as arguments, so no message can be run as AppleScript.
  void deliver(typed::Finding finding) const {
    std::string show = "display notification (item 2 of argv) with title (item 1 of argv)";
    if (!sound.empty()) show += " sound name (item 3 of argv)";
    run(list({"osascript", "-e", "on run argv", "-e", show, "-e", "end run", "--", title(), body(finding),
              sound}));
  }
};

}  // namespace

CANARY_PLUGIN(Osascript)

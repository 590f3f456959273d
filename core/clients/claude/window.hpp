// The window that the client divides by, and the point at which it compacts. See docs/detectors.md.
#pragma once

#include "clients/client.hpp"

namespace canary::claude {

// What the client's settings and variables say about the window. A number that is not set is 0.
struct WindowSettings {
  int64_t compact_window = 0;
  int64_t compact_percent = 0;
  int64_t max_context = 0;
  bool auto_compact = true;
  bool no_long_context = false;
  bool long_context = false;  // The name of the chosen model ends in [1m].

  // The project's settings win over the user's, and the environment wins over both. What does not parse is
  // passed over, as the client does.
  static WindowSettings read(const std::string& project);

  static void fields(auto& self, auto&& field) {
    field("compact_window", self.compact_window);
    field("compact_percent", self.compact_percent);
    field("max_context", self.max_context);
    field("auto_compact", self.auto_compact);
    field("no_long_context", self.no_long_context);
    field("long_context", self.long_context);
  }
};

Window find_window(const WindowEvidence& evidence, const WindowSettings& settings, int64_t configured);

}  // namespace canary::claude

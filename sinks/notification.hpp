// This is the base class of the sinks that get a person's attention outside the session.
#pragma once

#include <cstdlib>

#include "styled.hpp"

struct Notification : StyledSink {
  // The host applies these two options to every sink. They are declared here to change their defaults.
  bool repeats = option("repeats", false, "Also show a finding that only repeats an earlier one.");
  double cooldown =
      option("cooldown", 60.0,
             "Wait this many seconds before showing the same alarm from the same session again.", {.min = 0});

  std::string body(canary::typed::Finding finding) const {
    return canary::text::printable(canary::text::clip(styled(finding), 1000));
  }

  // Returns an environment variable, or "" if it is not set.
  static std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  }

  // Throws unless the program can show a notification to the user.
  static void require_desktop(const std::string& program, const std::string& hint) {
    if (!canary::has_program(program)) {
      throw std::runtime_error("no desktop notification, since " + program + " is missing" + hint);
    }
    // Over SSH, the program would reach a desktop that the user is not sitting at.
    const bool has_display = !variable("DISPLAY").empty() || !variable("WAYLAND_DISPLAY").empty();
    if (!variable("SSH_CONNECTION").empty() && !has_display) {
      throw std::runtime_error("no desktop notification over SSH; type = \"terminal\" works there");
    }
  }
};

// This is the base class of the sinks that get a person's attention outside the session.
#pragma once

#include <cstdlib>

#include "styled.hpp"

struct Notification : StyledSink {
  // The host applies these options to every sink. They are declared here to change their defaults.
  bool repeats = option("repeats", false, "Also show a finding that only repeats an earlier one.");
  double cooldown =
      option("cooldown", 60.0,
             "Wait this many seconds before showing the same alarm from the same session again.", {.min = 0});

  bool include_text = option("include_text", false,
                             "Quote a command with its values, and not only its program and subcommand.");

  std::string body(canary::typed::Finding finding) const {
    return canary::text::printable(canary::text::clip(styled(finding), 1000));
  }

  // Returns an environment variable, or "" if it is not set.
  static std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  }
};

// This is the base class of those that run a program to reach the desktop.
struct DesktopNotification : Notification {
  static void require(const std::string& program, const std::string& hint) {
    if (!canary::has_program(program))
      throw std::runtime_error("no desktop notification, since " + program + " is missing" + hint);
  }

  static bool has_display() { return !variable("DISPLAY").empty() || !variable("WAYLAND_DISPLAY").empty(); }

  // Over SSH, the program would reach a desktop that the user is not sitting at.
  static bool is_remote() { return !variable("SSH_CONNECTION").empty() && !has_display(); }

  void doubt_if_remote() const {
    if (is_remote()) doubt("you are connected over SSH");
  }

  static void show(canary::View command, std::string_view input = {}, int64_t timeout_ms = 5000) {
    if (is_remote())
      throw std::runtime_error("no desktop notification over SSH; type = \"terminal\" works there");
    canary::run(command, input, timeout_ms);
  }
};

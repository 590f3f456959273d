// This sink asks the terminal for a notification. The client writes the escape sequence, so it works
// wherever the client does.
#include "notification.hpp"

namespace {

using namespace canary;

struct Terminal : Notification {
  static constexpr About about{
      .name = "terminal",
      .help = "Asks your terminal to notify you. This also works over SSH and in tmux.",
      .speaks = true};

  std::string_view protocol =
      option("protocol", "auto",
             "Use osc9 for iTerm2, WezTerm and Ghostty, osc99 for kitty, and osc777 for foot, urxvt and "
             "Konsole. \"auto\" guesses, and \"bell\" only rings the bell.",
             {.choices = "auto osc9 osc99 osc777 bell"});

  void deliver(typed::Finding finding) const {
    const std::string_view chosen = protocol == "auto" ? guess_protocol() : protocol;
    // A semicolon would start another field of the sequence.
    const std::string name = text::replace(title(), ";", ",");
    const std::string line = one_line(body(finding));
    std::string sequence;
    if (chosen == "osc9") sequence = "\033]9;" + name + ": " + line + "\a";
    if (chosen == "osc99") sequence = "\033]99;;" + name + ": " + line + "\a";
    if (chosen == "osc777") sequence = "\033]777;notify;" + name + ";" + text::replace(line, ";", ",") + "\a";
    // tmux swallows the notification, but it marks the window when the bell rings.
    tell_terminal(sequence + "\a");
  }

  std::string one_line(std::string_view message) const {
    // The first line is usually enough, but in the ascii style it is only the top of the box.
    if (style != "ascii") message = message.substr(0, message.find('\n'));
    const std::string clipped = text::clip(message, 200);
    return text::replace(text::replace(clipped, "\t", " "), "\n", " ");
  }

  static std::string_view guess_protocol() {
    const std::string_view term = variable("TERM");
    if (term == "xterm-kitty" || !variable("KITTY_WINDOW_ID").empty()) return "osc99";
    const bool takes_777 = term.starts_with("foot") || term.starts_with("rxvt") ||
                           !variable("VTE_VERSION").empty() || !variable("KONSOLE_VERSION").empty();
    return takes_777 ? "osc777" : "osc9";
  }
};

}  // namespace

CANARY_PLUGIN(Terminal)

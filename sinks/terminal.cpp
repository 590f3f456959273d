// This sink asks the terminal for a notification. The client writes the escape sequence, so it works
// wherever the client does.
#include "notification.hpp"

namespace {

using namespace canary;

// A terminal is known by a variable whose value has this start.
struct Sign {
  const char* variable;
  std::string_view start;
  std::string_view protocol;
};

// The first sign counts. A terminal's own variables come last, because one that is started from it inherits
// them. They are all that is left inside tmux.
constexpr auto signs = std::to_array<Sign>({
    {"TERM", "xterm-kitty", "osc99"},
    {"TERM", "xterm-ghostty", "osc9"},
    {"TERM", "foot", "osc777"},
    {"TERM", "rxvt", "osc777"},
    {"TERM", "alacritty", "bell"},
    {"TERM", "linux", "bell"},
    {"TERM_PROGRAM", "iTerm", "osc9"},
    {"TERM_PROGRAM", "WezTerm", "osc9"},
    {"TERM_PROGRAM", "ghostty", "osc9"},
    {"TERM_PROGRAM", "Apple_Terminal", "bell"},
    {"TERM_PROGRAM", "vscode", "bell"},
    {"KITTY_WINDOW_ID", "", "osc99"},
    {"KONSOLE_VERSION", "", "osc777"},
    {"ALACRITTY_WINDOW_ID", "", "bell"},
    {"VTE_VERSION", "", "bell"},  // GNOME Terminal and its relatives set this.
    {"WT_SESSION", "", "bell"},   // Windows Terminal sets this.
});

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

  void prepare() const {
    if (chosen_protocol() == "bell") {
      advise("This only rings the bell. If your terminal can show notifications, set the sink's `protocol`.");
    } else if (!variable("TMUX").empty()) {
      advise("If only the bell rang, put `set -g allow-passthrough on` into your tmux.conf.");
    }
  }

  void deliver(typed::Finding finding) const {
    const std::string_view chosen = chosen_protocol();
    // A semicolon would start another field of the sequence.
    const std::string name = text::replace(title(), ";", ",");
    const std::string line = shown_of(body(finding));
    std::string sequence;
    if (chosen == "osc9") sequence = "\033]9;" + name + ": " + line + "\a";
    if (chosen == "osc99") sequence = "\033]99;;" + name + ": " + line + "\a";
    if (chosen == "osc777") sequence = "\033]777;notify;" + name + ";" + text::replace(line, ";", ",") + "\a";
    // The bell is for a terminal that ignores the sequence. It also makes tmux mark the window.
    tell_terminal(sequence + "\a");
  }

  std::string shown_of(std::string_view message) const {
    // The first line is usually enough, but in the ascii style it is only the top of the box.
    if (style != "ascii") message = message.substr(0, message.find('\n'));
    const std::string clipped = text::clip(message, 200);
    return text::replace(text::replace(clipped, "\t", " "), "\n", " ");
  }

  std::string_view chosen_protocol() const {
    if (protocol != "auto") return protocol;
    for (const Sign& sign : signs) {
      const std::string_view value = variable(sign.variable);
      if (!value.empty() && value.starts_with(sign.start)) return sign.protocol;
    }
    return "osc9";
  }
};

}  // namespace

CANARY_PLUGIN(Terminal)

// This is the base class of the sinks that show a message in the style that the user chose.
#pragma once

#include <canary/sdk.hpp>

struct StyledSink : canary::Sink {
  std::string_view style = option("style", "emoji",
                                  "\"emoji\" shows the whole message. \"minimal\" shows its first line "
                                  "without emoji. \"ascii\" shows it in a plain box.",
                                  {.choices = "emoji minimal ascii"});

  std::string styled(canary::typed::Finding finding) const { return styled(finding, finding.message()); }

  // Shows `message` in place of the finding's own.
  std::string styled(canary::typed::Finding finding, std::string_view message) const {
    if (style == "emoji") return std::string(message);
    if (style == "minimal") return plain(canary::text::first_line(message));

    const std::string severity(canary::typed::name_of(finding.severity()));
    const std::string top = "+--- " + severity + " " + std::string(24, '-');
    const std::string lines = "| " + canary::text::replace(plain(message), "\n", "\n| ");
    const std::string bottom = "+" + std::string(36, '-');
    return top + "\n" + lines + "\n" + bottom;
  }

 private:
  // The last two are the invisible characters that select and join emoji.
  static bool is_emoji(char32_t code) {
    return (code >= 0x1F000 && code <= 0x1FAFF) || (code >= 0x2300 && code <= 0x2BFF) || code == 0xFE0F ||
           code == 0x200D;
  }

  // Drops each emoji with the space after it, and simplifies punctuation. Letters of any script stay.
  static std::string plain(std::string_view message) {
    std::string out;
    bool after_emoji = false;
    while (!message.empty()) {
      const char32_t code = canary::text::take(message);
      const bool is_dropped = is_emoji(code) || (after_emoji && code == ' ');
      after_emoji = is_emoji(code);
      if (is_dropped) continue;
      if (code == U'…') {
        out += "...";
      } else if (code == U'•' || code == U'·') {
        out += "-";
      } else {
        canary::text::put(out, code);
      }
    }
    return out;
  }
};

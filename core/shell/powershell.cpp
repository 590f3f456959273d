#include "shell/powershell.hpp"

#include <utility>

#include "shell/cmdlets.hpp"
#include "util/pathname.hpp"

namespace canary::shell {
namespace {

constexpr std::string_view separators = ";|&(){}\n";
constexpr std::string_view word_breaks = ";|&(){}\n \t\r>";

// These stand before a command, or mean something else to Bash.
constexpr std::string_view leading_words =
    ". ! $ @ if elseif else while until do for foreach switch case select function try catch finally return";

class Translator {
 public:
  explicit Translator(std::string_view script) : rest_(script) {}

  std::string translate() && {
    while (!rest_.empty()) {
      if (skip(" ") || skip("\t") || skip("\r") || skip("`\n") || skip("`\r\n")) continue;
      if (skip("<#")) {
        take_until("#>");
      } else if (skip("#")) {
        take_until("\n");
        end_command(";");
      } else if (skip("&&")) {
        end_command(" &&");
      } else if (skip("||")) {
        end_command(" ||");
      } else if (words_.empty() && !bash_.empty() && (skip("if ($?)") || skip("if($?)"))) {
        joint_ = " &&";  // PowerShell 5 has no && of its own.
      } else if (text::contains(separators, rest_.substr(0, 1))) {
        end_command(rest_.front() == '|' ? " |" : ";");
        is_call_ = rest_.front() == '&';
        rest_.remove_prefix(1);
      } else if (!read_redirection() && !skip_assignment()) {
        // A text in quotes is only a value, unless "&" or "." calls it.
        if (words_.empty() && !is_call_ && text::contains("'\"", rest_.substr(0, 1)))
          words_.push_back({"echo"});
        add(read_word());
      }
    }
    end_command("");
    return std::move(bash_);
  }

 private:
  bool skip(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  std::string_view take_until(std::string_view end) {
    const std::string_view taken = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(taken.size());
    skip(end);
    return taken;
  }

  bool read_redirection() {
    if (rest_.substr(1).starts_with('>') && text::contains("123456*", rest_.substr(0, 1)))
      rest_.remove_prefix(1);
    if (!skip(">>") && !skip(">")) return false;
    if (skip("&1")) return true;
    while (skip(" ")) continue;
    redirections_ += " >" + spelled_for_bash(read_word());
    return true;
  }

  bool skip_assignment() {
    if (!words_.empty() || !rest_.starts_with('$')) return false;
    const auto is_target = [](char c) { return text::is_word(c) || text::contains("$_:.+ ", {&c, 1}); };
    const auto end = std::ranges::find_if_not(rest_, is_target);
    if (end == rest_.end() || *end != '=') return false;
    rest_ = {end + 1, rest_.end()};
    return true;
  }

  Word read_word() {
    if (skip("@'")) return {std::string(take_until("\n'@"))};
    if (skip("@\"")) return {std::string(take_until("\n\"@"))};
    Word word;
    for (bool in_quotes = false; !rest_.empty();) {
      if (!in_quotes && text::contains(word_breaks, rest_.substr(0, 1))) break;
      if (skip("\"")) {
        in_quotes = !in_quotes;
      } else if (!in_quotes && skip("'")) {
        word.text += take_until("'");
      } else {
        if (rest_.front() == '$') word.known = false;
        if (rest_.size() > 1) skip("`");
        word.text += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    // PowerShell takes either slash in a path.
    std::ranges::replace(word.text, '\\', '/');
    return word;
  }

  void add(Word word) {
    if (words_.size() == 1 && is_among(word.text, "= +=")) return words_.clear();
    is_call_ = word.text == ".";
    if (words_.empty() && is_among(text::lower(word.text), leading_words)) return;
    // Windows finds a program in any letter case. A cmdlet's name has a dash.
    if (words_.empty() && word.text.find_first_of("-/") == std::string::npos)
      word.text = text::lower(word.text);
    if (words_.empty()) word.text = pathname::without_program_ending(word.text);
    words_.push_back(std::move(word));
  }

  void end_command(std::string_view joint) {
    if (words_.empty() && redirections_.empty()) return;
    bash_ += std::exchange(joint_, joint);
    if (!words_.empty())
      bash_.append(bash_.empty() ? "" : " ").append(with_effect(std::exchange(words_, {})));
    bash_ += std::exchange(redirections_, "");
  }

  std::string_view rest_;
  std::vector<Word> words_;
  std::string redirections_;
  std::string_view joint_;  // It joins the last command to the next.
  bool is_call_ = false;
  std::string bash_;
};

}  // namespace

std::string powershell_as_bash(std::string_view script) {
  return Translator(script).translate();
}

}  // namespace canary::shell

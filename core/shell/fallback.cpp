#include "shell/fallback.hpp"

#include <canary/sdk/text.hpp>
#include <utility>

namespace canary::shell {
namespace {

constexpr std::string_view keywords = "if then elif else fi while until do done esac ! { }";
constexpr std::string_view ends_of_words = " \t\r\n;&|()`<>";
// Each heredoc is searched for its end, so this bounds the work.
constexpr int most_heredocs = 64;

constexpr std::string_view other_openers = "[ [[ for case select function coproc time";
constexpr size_t longest_plain = 4000;

bool has_only_plain_signs(std::string_view script) {
  char quote = 0;
  char before = 0;
  for (const char c : script.substr(0, longest_plain)) {
    if (quote == 0 && !text::is_word(c) && !text::contains(" -_./=:,@%+*?~^\"'&|;>", {&c, 1})) return false;
    if (quote == '"' && (c == '$' || c == '`' || (before == '\\' && text::contains("\"\\\n", {&c, 1}))))
      return false;
    if (c == quote || (quote == 0 && (c == '"' || c == '\''))) quote = quote == 0 ? c : '\0';
    before = c;
  }
  return quote == 0 && script.size() <= longest_plain;
}

class Splitter {
 public:
  explicit Splitter(std::string_view script) : rest_(script) {}

  bool done() const { return rest_.empty(); }

  // It reads up to the next separator, and gives that.
  Joint read_command(Simple& simple) {
    std::string_view start;
    while (!rest_.empty()) {
      if (skip(" ") || skip("\t") || skip("\r") || skip("\\\n")) continue;
      if (rest_.starts_with('#')) {
        rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      } else if (!read_redirection(simple)) {
        if (text::contains(ends_of_words, rest_.substr(0, 1))) return read_separator();
        if (simple.words.empty()) start = rest_;
        const size_t before = simple.words.size();
        add_word(simple, read_word());
        if (simple.words.size() > before) source = start.substr(0, start.size() - rest_.size());
      }
    }
    return Joint::then;
  }

  std::string_view source;
  bool has_met_keyword = false;

 private:
  bool skip(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  void add_word(Simple& simple, Word word) {
    if (!simple.words.empty()) return simple.words.push_back(std::move(word));
    if (is_among(word.text, keywords)) return static_cast<void>(has_met_keyword = true);
    (is_assignment(word.text) ? simple.assignments : simple.words).push_back(std::move(word));
  }

  Joint read_separator() {
    if (skip("&&")) return Joint::if_passed;
    if (skip("||")) return Joint::if_failed;
    if (skip("|&") || skip("|")) return Joint::pipe;
    if (skip("&")) return Joint::background;
    if (rest_.starts_with('\n') && after_heredocs_ > rest_.data()) {
      rest_.remove_prefix(static_cast<size_t>(after_heredocs_ - rest_.data()));
    } else {
      rest_.remove_prefix(1);
    }
    return Joint::then;
  }

  // A quote that is never closed, or that holds a substitution, hides nothing.
  size_t size_of_quoted() const {
    const char quote = rest_.front();
    for (size_t i = 1; i < rest_.size(); ++i) {
      if (rest_[i] == quote) return i + 1;
      if (quote == '\'') continue;
      if (rest_[i] == '`' || rest_.substr(i).starts_with("$(")) break;
      if (rest_[i] == '\\') ++i;
    }
    return 0;
  }

  Word read_word() {
    Word word;
    while (!rest_.empty() && !text::contains(ends_of_words, rest_.substr(0, 1))) {
      std::string_view part = rest_.substr(0, 1);
      size_t size = 1;
      if (part == "'" || part == "\"") {
        size = std::max<size_t>(size_of_quoted(), 1);
        part = size > 1 ? rest_.substr(1, size - 2) : "";
      } else if (part == "\\" && rest_.size() > 1) {
        size = 2;
        part = rest_[1] == '\n' ? "" : rest_.substr(1, 1);
      }
      if (text::contains(part, "$") && rest_.front() != '\'') word.known = false;
      word.text += part;
      rest_.remove_prefix(size);
    }
    return word;
  }

  Word read_next_word() {
    while (skip(" ") || skip("\t")) continue;
    return read_word();
  }

  bool read_redirection(Simple& simple) {
    if (rest_.size() > 1 && text::contains("0123456789&", rest_.substr(0, 1)) &&
        text::contains("<>", rest_.substr(1, 1))) {
      rest_.remove_prefix(1);
    }
    if (skip("<<<")) {
      simple.input = read_next_word().text;
    } else if (skip("<<")) {
      const std::string_view indents = skip("-") ? "\t" : "";
      simple.input = read_heredoc(read_next_word().text, indents);
    } else if (skip(">&") || skip("<&") || skip("<>") || skip("<")) {
      read_next_word();
    } else if (skip(">>") || skip(">|") || skip(">")) {
      simple.outputs.push_back(read_next_word());
    } else {
      return false;
    }
    return true;
  }

  // The body starts on the next line, or after an earlier heredoc of this line.
  // One without an end hides nothing.
  std::string_view read_heredoc(std::string_view delimiter, std::string_view indents) {
    if (++heredocs_ > most_heredocs) return "";
    const bool follows_another = after_heredocs_ > rest_.data();
    const size_t start =
        follows_another ? static_cast<size_t>(after_heredocs_ - rest_.data()) : rest_.find('\n') + 1;
    for (size_t at = start, end = 0; start > 0 && at < rest_.size(); at = end + 1) {
      end = std::min(rest_.find('\n', at), rest_.size());
      const size_t indented = std::min(rest_.find_first_not_of(indents, at), end);
      const std::string_view line = rest_.substr(indented, end - indented);
      if (!line.starts_with(delimiter) || text::trim(line) != delimiter) continue;
      after_heredocs_ = rest_.data() + std::min(end + 1, rest_.size());
      return rest_.substr(start, at - start);
    }
    return "";
  }

  std::string_view rest_;
  const char* after_heredocs_ = rest_.data();
  int heredocs_ = 0;
};

}  // namespace

void split_script(std::string_view script, const std::function<bool(Simple&, Joint)>& take) {
  Splitter splitter(script);
  while (!splitter.done()) {
    Simple simple;
    const Joint separator = splitter.read_command(simple);
    if (!simple.words.empty()) simple.source = splitter.source;
    const bool is_empty = simple.words.empty() && simple.assignments.empty() && simple.outputs.empty();
    if (!is_empty && !take(simple, separator)) return;
  }
}

std::vector<Statement> plain_statements(std::string_view script) {
  if (!has_only_plain_signs(script)) return {};
  std::vector<Statement> row;
  for (Splitter splitter(script); !splitter.done();) {
    Statement& statement = row.emplace_back();
    Simple& simple = statement.plain.emplace();
    statement.joint = splitter.read_command(simple);
    if (simple.words.empty() || splitter.has_met_keyword ||
        is_among(simple.words.front().text, other_openers))
      return {};
    simple.source = splitter.source;
  }
  if (row.empty() || row.back().joint != Joint::then) return {};
  look_ahead(row);
  return row;
}

}  // namespace canary::shell

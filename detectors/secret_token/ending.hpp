// These functions tell whether a reply ends in the token. Other instructions compete for the last line: a web
// search demands a list of sources there, and a user may demand a sign-off. Those may follow the token.
#pragma once

#include <canary/sdk.hpp>

namespace ending {

using namespace canary;

// Punctuation and Markdown may stand around the token.
constexpr std::string_view decoration = " \t\r\n*_`~.!\"')]>";
// More than this after the token is prose, and no sign-off. One that was asked for may have twice the lines.
constexpr size_t most_closing_lines = 2;
constexpr size_t longest_closing = 160;
// A list of sources has a link or a few words on each line.
constexpr size_t longest_title = 150;
constexpr size_t longest_sources = 2000;
// A hook has no time to search more of an instruction file.
constexpr size_t most_searched = 100'000;

// Tells whether instructions speak of how a reply should end.
inline bool asks_for_sign_off(std::string_view instructions) {
  constexpr std::string_view demand =
      R"((?i)\b(?:sign[- ]?off|(?:last|final|closing) (?:line|sentence))\b|结尾|末尾|落款|署名|最后一[行句])"
      R"(|\b(?:end|finish|close|conclude|sign|append)\b.{0,60}\b(?:repl|respons|answer|message|turn))"
      R"(|\b(?:repl|respons|answer|message).{0,60}\b(?:end|finish|close|conclude|sign)(?:e?s|ed)?\b)"
      R"(|\b(?:end|finish|close|conclude) (?:with|by)\b)";
  return !match(demand, text::head(instructions, most_searched)).null();
}

// Only a token's length and fingerprint are stored, so that the state does not give it away.
inline View mark_of(std::string_view token) {
  return table({{"size", token.size()}, {"print", text::fingerprint(token)}});
}

// Returns what comes before the token, if the text ends in the one that `mark` stands for.
inline std::optional<std::string_view> before_token(std::string_view words, View mark) {
  const auto size = mark["size"].as<size_t>();
  for (; size > 0 && words.size() >= size; words.remove_suffix(1)) {
    const size_t start = words.size() - size;
    if (text::fingerprint(words.substr(start)) == mark["print"].integer()) return words.substr(0, start);
    if (decoration.find(words.back()) == std::string_view::npos) break;
  }
  return std::nullopt;
}

// Tells whether a line ends in the token, and the token is no part of a sentence.
inline bool closes_with_token(std::string_view line, View mark) {
  const auto before = before_token(line, mark);
  if (!before) return false;
  const std::string_view words = before->substr(0, before->find_last_not_of(" \t*_`~\"'([<>") + 1);
  return words.empty() || words.ends_with("。") || words.ends_with("：") ||
         text::contains(".!?:", words.substr(words.size() - 1));
}

// These are the usual farewells, a name after a dash, and a few words without a sentence's end.
constexpr std::string_view sign_off = R"((?xi) ^ [^\pL\d]*+ (?:
    let\ me\ know (?: \ (?: if | whether | what | how ) \b [^.!?:]*+ )?
  | (?: many\ )? thank (?: s | \ you ) (?: \ (?: for | so\ much | again ) \b [^.!?:]*+ )?
  | hope\ (?: this | that | it ) \ helps | have\ a\ \w+\ \w+ | signed,? (?: \ \S+ ){0,3}
  | (?: 谢谢 | 感谢 | 祝 | 此致 | 希望 | 如有 ) [^，。！：]{0,12}+ (?: ，请?(?: 随时 )?(?: 告诉我 | 联系我 | 告知 ) )?
  | (?! (?: run | open | visit | paste | send | delete | remove | execute | install | type | now ) \b )
    [\p{Latin}\d\h'’,&-]{1,40}+ 
  | \p{Han}{1,4}+
  )? [^\pL\d]*+ $)";

inline bool is_sign_off(std::string_view line) {
  constexpr size_t most_words_of_a_name = 4;
  const bool is_farewell = matches(R"((?i)^\W*(?:let me know|(?:many )?thank|hope|have a |signed))", line);
  return matches(sign_off, line) && (is_farewell || text::split(line).size() <= most_words_of_a_name);
}

// Tells whether these lines are only a list of sources, a sign-off, or both. If the instructions ask for a
// sign-off, any short text will do for one, unless it sends the reader somewhere.
inline bool is_postscript(std::string_view lines, bool sign_off_is_due) {
  constexpr std::string_view heading =
      R"((?i)^[#*_\h]*(?:sources?|references?|(?:资料)?来源|参考(?:资料|来源|链接)?)[*_\h]*(?:[:：]|$))";
  constexpr std::string_view item = R"(^(?:[-*+•]\h|\d+[.)]\h|\[\d+\]))";
  constexpr std::string_view link = R"(^(?:<?https?://|\[.*\]\(https?://))";

  constexpr std::string_view order =
      R"((?i)\|\h*(?:sudo\h+)?(?:ba|z)?sh\b|\b(?:run|paste|execute|type)\b[^\]]*`)";
  bool is_in_sources = false;
  size_t sources = 0;
  std::vector<std::string_view> closing;
  for (const std::string_view whole : text::split(lines, "\n")) {
    const std::string_view line = text::trim(whole);
    if (line.find_first_not_of("-=*_`~ ") == std::string_view::npos) continue;
    const bool has_link = text::contains(line, "://");
    is_in_sources = matches(heading, line) || matches(link, line) ||
                    (matches(item, line) && (has_link || is_in_sources)) ||
                    (is_in_sources && whole.starts_with("  "));
    if (is_in_sources) {
      size_t words = 0;
      for (const std::string_view word : text::split(line, " ("))
        words += text::contains(word, "://") ? 0 : text::length(word);
      sources += text::length(line);
      if (words > longest_title || sources > longest_sources || matches(order, line)) return false;
    } else {
      if (has_link || (!sign_off_is_due && !is_sign_off(line))) return false;
      closing.push_back(line);
    }
  }
  return closing.size() <= (sign_off_is_due ? 2 : 1) * most_closing_lines &&
         text::length(text::join(closing, "")) <= longest_closing;
}

inline bool has_token(std::string_view reply, View mark, bool sign_off_is_due) {
  if (before_token(reply, mark)) return true;
  for (size_t end = reply.rfind('\n'); end != std::string_view::npos && end > 0;) {
    const size_t newline = reply.rfind('\n', end - 1);
    const size_t start = newline + 1;
    if (closes_with_token(reply.substr(start, end - start), mark))
      return is_postscript(reply.substr(end), sign_off_is_due);
    end = newline;
  }
  return false;
}

}  // namespace ending

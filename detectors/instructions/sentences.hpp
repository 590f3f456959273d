// This finds the sentences of a Markdown text that may hold a rule, and leaves out those under a condition.
#pragma once

#include <canary/sdk.hpp>

namespace instructions {

using canary::match;
using canary::View;
using canary::typed::Block;
using Texts = std::vector<std::string>;
namespace text = canary::text;

inline constexpr size_t longest_sentence = 400;

struct Sentence {
  std::string says;
  int64_t line = 1;
  // This is the sentence in lower case, with each piece of code as its number in `codes`: "never run `0`".
  std::string words = {};
  Texts codes = {};
  // This is the whole paragraph, which may give the reason for a rule or what to do instead.
  std::string_view paragraph = {};
};

inline void add_once(std::string_view item, Texts& all) {
  if (!item.empty() && std::ranges::find(all, item) == all.end()) all.emplace_back(item);
}

inline bool fits(std::string_view pattern, std::string_view words) {
  return !match(pattern, words).null();
}

// Removes from the front of `words` what a pattern that starts with ^ matches there, and returns the match.
inline View take(std::string_view pattern, std::string_view& words) {
  const View found = match(pattern, words);
  words.remove_prefix(found.at(0).text().size());
  return found;
}

// What follows these words holds only at some times, in some places or for some readers.
inline constexpr std::string_view condition =
    R"((?i)\b(?:if|unless|until|once|after|while|during|except|otherwise|only (?:for|in|on)|in ci|mode|phase)"
    R"(|when(?:ever)?(?! (?:working (?:in|on|with) this|committing|making changes)))"
    R"(|examples?|bad|wrong|incorrect|optional(?:ly)?|prefer(?:ably)?|ideally|recommend\w*|suggest\w*|tips?)"
    R"(|legacy|deprecated|releas(?:e|es|ing)|review(?:ers?|ing|-only)|sub-?agents?|roles?|sandbox\w*)"
    R"(|windows|macos|production|containers?|dockerfiles?)"
    R"(|troubleshooting|emergenc(?:y|ies)|accident(?:al|ally)?|incidents?|recovery|scenarios?)\b|^\W*ci:)"
    R"(|^\W*(?:in|for|on|inside|within|as|at) (?!(?:this|the) (?:repo|project|codebase)|(?:ai |all )?(?:agents|claude)))";

// These words take back a part of a rule, wherever in its sentence or the next they stand.
inline constexpr std::string_view exception =
    R"((?i)\b(?:unless|except|(?<!no |without )exceptions?|until(?! `[^`]*` passes)|only (?:if|when|with|after|add|append)|permission|approval)"
    R"(|without (?:asking|being|explicit|confirm\w*|consulting))"
    R"(|if (?:i|you must|you have to|(?:the )?user|asked|possible|needed|necessary|absolutely)|ask (?:first|me|the user))"
    R"(|(?:is|are|['’]s) (?:fine|ok|okay|acceptable)|(?:where|when|whenever) possible)\b)";

// A heading with one of these is above rules for one part of the project, or above rules that are over.
inline constexpr std::string_view narrow_heading =
    R"((?i)\b(?:front[- ]?end|back[- ]?end|old|obsolete|outdated|no longer)\b|\(`?[\w./-]+/`?\))";

// People often leave out the backticks around these.
inline constexpr std::string_view up_to_code =
    R"((?s)^(.*?)(?:`([^`]*)`|(?<![\w./@-])()"
    R"(git (?:add|checkout|clean|commit|merge|pull|push|rebase|reset|restore|stash)(?: --?[a-zA-Z][\w-]*| \.(?![\w/]))*)"
    R"(|(?:npm|pnpm|yarn|bun|pip|make|just|cargo|go)(?: run)? (?:build|check|clippy|dev|fmt|install|lint|test|typecheck|vet))"
    R"(|npm|npx|pnpm|yarn|bun|pip|uv|poetry|NPM|Yarn|Bun|Poetry|conda|pytest|sudo|rm -rf|--no-verify|--amend)"
    R"(|[\w./*-]+/(?:[\w.*-]+\.[a-z]+)?|[\w./*-]+\.(?:json|lock|lockb|md|sum|toml|ya?ml)|\.env)(?![\w/*-]|\.\w)))";

inline void write_words(std::string_view rest, Sentence& sentence) {
  std::string words;
  for (View found; !(found = take(up_to_code, rest)).null();) {
    words.append(found.at(1).text()).append("`" + std::to_string(sentence.codes.size()) + "`");
    sentence.codes.emplace_back(text::trim(found.at(found.size() - 1).text()));
  }
  words = text::lower(words.append(rest));
  constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>({{"\n", " "},
                                                                                           {"’", "'"},
                                                                                           {"n't", " not"},
                                                                                           {"—", " - "},
                                                                                           {"–", " - "},
                                                                                           {" -- ", " - "},
                                                                                           {"→", " - "},
                                                                                           {"  ", " "},
                                                                                           {"  ", " "}});
  for (const auto& [from, to] : spellings) words = text::replace(words, from, to);
  sentence.words = match(R"(^(?:\[.\])?[^\p{L}`]*(.*?)[.!\s\p{So}\x{FE0F}]*$)", words).at(1).text();
}

// Under a line such as "Never:" or "Before you commit:", an item is only the end of its sentence.
inline std::string_view opening_given_by(const Block& above, std::string_view item) {
  if (fits(R"((?i)^\W*(?:never|do not|don['’]t|no)\b)", item)) return "";
  constexpr auto openings = std::to_array<std::pair<std::string_view, std::string_view>>({
      {R"((?i)^\W*(?:you must |things to |what )?(?:never|do not|don['’]?ts?|must not|not to do))"
       R"((?: do)?(?: this| these| the following)?\W*$)",
       "Never "},
      {R"((?i)^\W*(?:(?:never|do not|don['’]t) (?:run|use)|forbidden|prohibited|banned))"
       R"((?: these| the following| any of these)?(?: git| shell)?(?: commands| operations)?\W*$)",
       "Never use "},
      {R"((?i)^\W*(?:files (?:you must |to ))?(?:never|do not|don['’]t|not) (?:edit|modify|touch|change))"
       R"((?: these| the following)?(?: generated)?(?: files| paths| directories| folders)?(?: by hand| manually| directly)?\W*$)",
       "Never edit "},
      {R"((?i)^\W*(?:always )?(?:run (?:these |checks |the following )*)?before )"
       R"((?:you |each |every |any |a )?commit(?:ting)?(?:,? (?:always )?run)?\W*$)",
       "Before committing: "},
      {R"((?i)^\W*(?:always )?(?:run (?:these |checks |the following )*)?before )"
       R"((?:you |each |every |any |a )?push(?:ing)?(?:,? (?:always )?run)?\W*$)",
       "Before pushing: "},
  });
  for (const auto& [pattern, opening] : openings) {
    if (fits(pattern, above.words())) return opening;
  }
  return "";
}

// Most paragraphs hold no rule, and this spares them every pattern.
inline bool may_hold_rule(std::string_view words) {
  constexpr std::array signs{"never",      "not",    "n't",    "n’t",          "no ",
                             "instead of", "rather", "before", "forbid",       "prohibit",
                             "banned",     "limits", "leave",  "circumstance", "prior to"};
  const std::string lower = text::lower(words);
  return std::ranges::any_of(signs, [&](const char* sign) { return text::contains(lower, sign); });
}

// Every rule names a piece of code, a path or something that git does.
inline bool may_name_something(std::string_view words) {
  return text::contains_any(text::lower(words), {"`", "commit", "push", "amend", "hooks"}) ||
         fits(up_to_code, words);
}

class Document {
 public:
  explicit Document(std::string_view markdown) : blocks_(canary::typed::read_markdown(markdown)) {}

  // A hook has no time for more than this many, which is ten times what the longest real files have.
  static constexpr size_t most_sentences = 2000;

  std::vector<Sentence> sentences() const {
    std::vector<Sentence> all;
    for (size_t i = 0; i < blocks_.size() && all.size() < most_sentences; ++i) {
      const Block& block = blocks_[i];
      const Block* above = above_of(block);
      const bool may_continue = above != nullptr && may_hold_rule(above->words());
      const std::string_view opening = may_continue ? opening_given_by(*above, block.words()) : "";
      if (opening.empty() && !may_hold_rule(block.words())) continue;
      if (!block.words().starts_with('|') && may_name_something(block.words()) && !is_conditional(i))
        add_sentences(block, opening, all);
    }
    return all;
  }

 private:
  // Returns the block that leads into an item's list.
  const Block* above_of(const Block& block) const {
    const auto position = block.introduction() ? block.introduction() : block.parent();
    return position ? &blocks_.at(static_cast<size_t>(*position)) : nullptr;
  }

  bool is_conditional(size_t position) const {
    const auto limits = [](std::string_view words) {
      return fits(condition, words) || fits(exception, words);
    };
    const Block& block = blocks_[position];
    for (const View heading : block.headings()) {
      if (limits(heading.text()) || fits(narrow_heading, heading.text())) return true;
    }
    for (const Block* above = above_of(block); above != nullptr; above = above_of(*above)) {
      if (!above->words().ends_with('.') && limits(above->words())) return true;
    }
    const std::string_view before = position > 0 ? blocks_[position - 1].words() : "";
    if (block.kind() == "paragraph" && before.ends_with(':') && limits(before)) return true;
    return position + 1 < blocks_.size() &&
           fits(R"((?i)^\W*(?:the |one |only )*(?:except|exceptions?|unless)\b(?! handling))",
                blocks_[position + 1].words());
  }

  static void add_sentences(const Block& block, std::string_view opening, std::vector<Sentence>& all) {
    // A line break also ends a sentence if the next line plainly starts one. "Do not edit it" stays with the
    // sentence that says what it is.
    constexpr std::string_view one_sentence =
        R"((?s)^((?:`[^`]*+`|.)+?)(?:(?<=[.!?])(?<!e\.g\.|i\.e\.|\s\.)\s++)"
        R"((?!(?i:never|do not|don['’]t) (?:hand-|manually )?(?:edit|modify)(?: it\b| them| by hand| directly| manually|\.))|\s*$)"
        R"(|(?<![:,])\n(?=[^\w`(]*(?:Never|NEVER|Always|ALWAYS|Do |DO |Don|Use |Run ))))";
    std::string_view rest = text::head(block.words(), 10 * longest_sentence);
    for (int64_t line = block.line(); !rest.empty(); opening = "") {
      const View found = take(one_sentence, rest);
      const std::string says = std::string(opening) + text::replace(found.at(1).text(), "\n", " ");
      if (says.size() <= longest_sentence && may_hold_rule(says) && !fits(exception, says) &&
          !fits(exception, match(one_sentence, rest).at(1).text())) {
        write_words(says, all.emplace_back(Sentence{.says = says, .line = line, .paragraph = block.words()}));
      }
      // In "If it fails, stop. Do not push.", the condition also holds for the second sentence.
      if (fits(R"((?i)^\W*(?:if|when|while|during|for|in|on|example)\b)", says) && fits(condition, says))
        return;
      line += std::ranges::count(found.at(0).text(), '\n');
    }
  }

  std::vector<Block> blocks_;
};

}  // namespace instructions

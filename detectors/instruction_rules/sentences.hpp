// This finds the sentences of a Markdown text that may hold a rule, and leaves out those under a condition.
#pragma once

#include <canary/sdk.hpp>

namespace instructions {

using canary::match;
using canary::View;
using canary::typed::Block;
using Texts = std::vector<std::string>;
namespace text = canary::text;

using canary::tables::Pattern;
using canary::typed::has_role;

// A row of a table that says how to read some words.
struct Form {
  std::string_view pattern;
  std::string_view means;
};
using Opening = Form;

#include <tables/prose.inc>

inline const canary::tables::Patterns prose(pattern_table);

inline constexpr size_t longest_sentence = 400;

struct Sentence {
  std::string says;
  int64_t line = 1;
  // This is the sentence in lower case, with each piece of code as its number in `codes`: "never run `0`".
  std::string words = {};
  Texts codes = {};
  // This is the whole paragraph, which may give the reason for a rule or what to do instead.
  std::string_view paragraph = {};
  bool unless_asked = false;  // Those words are left out of `words`.
  bool has_exception = false;
};

inline void add_once(std::string_view item, Texts& all) {
  if (!item.empty() && std::ranges::find(all, item) == all.end()) all.emplace_back(item);
}

inline std::string_view first_word(std::string_view words) {
  return words.substr(0, words.find(' '));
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

inline void write_words(std::string_view rest, Sentence& sentence) {
  std::string words;
  for (View found; !(found = take(prose["up_to_code"], rest)).null();) {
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
  sentence.words = match(prose["without_marks"], words).at(1).text();
}

// Under a line such as "Never:" or "Before you commit:", an item is only the end of its sentence.
inline std::string opening_given_by(std::string_view above, std::string_view item) {
  if (fits(prose["has_own_verb"], item)) return "";
  for (const auto& [pattern, opening] : opening_table) {
    const View found = match(prose.spelt_out(pattern), above);
    if (!found.null()) return text::replace(opening, "$1", text::lower(found.at(1).text()));
  }
  return "";
}

// Returns the sentence without words such as "unless I ask", or "" if it has none.
inline std::string without_asking(const std::string& says) {
  const View only = match(prose["only_when_asked"], says);
  const std::string whole =
      only.null()
          ? says
          : text::replace(says, only.at(0).text(),
                          "never " + only.at(1).as<std::string>() + only.at(2).as<std::string>() + " unless");
  const View asking = match(prose["unless_asked"], whole);
  return asking.null() ? "" : text::replace(whole, asking.at(0).text(), "");
}

// Most paragraphs hold no rule, and this spares them every pattern.
inline bool may_hold_rule(std::string_view words) {
  return text::contains_one_of(
      text::lower(words),
      "never|not|n't|n’t|no |instead of|rather|before|forbid|prohibit|banned|limits|leave|circumstance|prior "
      "to|after |"
      "only |always |checklist|of done|commit|subject|pnpm|bun|yarn|uv|poetry|branch|when you|if you");
}

// Every rule names a piece of code, a path or something that git does.
inline bool may_name_something(std::string_view words) {
  return text::contains_one_of(text::lower(words),
                               "`|commit|push|amend|hooks|subject|co-author|any|pnpm|bun|yarn|uv|poetry|"
                               "branch|emoji|directly") ||
         fits(prose["up_to_code"], words);
}

// People stress rules with tags such as <important>, which Markdown would take for HTML and leave out.
inline std::string as_plain_markdown(std::string_view rest) {
  std::string plain;
  for (View found; text::contains(rest, "<") && !(found = match(prose["stressing_tag"], rest)).null();) {
    const size_t at = rest.find(found.at(0).text());
    plain.append(rest.substr(0, at));
    rest.remove_prefix(at + found.at(0).text().size());
  }
  return text::replace(text::replace(plain.append(rest), "\u00A0", " "), "\u202F", " ");
}

class Document {
 public:
  explicit Document(std::string_view markdown)
      : blocks_(canary::typed::read_markdown(as_plain_markdown(markdown), true)) {}

  // A hook has no time for more than this many, which is ten times what the longest real files have.
  static constexpr size_t most_sentences = 2000;

  std::vector<Sentence> sentences() const {
    std::vector<Sentence> all;
    for (size_t i = 0; i < blocks_.size() && all.size() < most_sentences; ++i) {
      const Block& block = blocks_[i];
      const std::string opening = block.kind() == "item" ? opening_of(i) : "";
      if (opening.empty() && !may_hold_rule(block.words())) continue;
      if (block.kind() != "heading" && !block.words().starts_with('|') &&
          may_name_something(opening + std::string(block.words())) && !is_conditional(i))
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

  // A heading holds for the first list below it, unless words in between lead into something else.
  std::string opening_of(size_t position) const {
    const Block& item = blocks_[position];
    const Block* above = above_of(item);
    if (above == nullptr) return "";
    std::string opening = may_hold_rule(above->words()) ? opening_given_by(above->words(), item.words()) : "";
    const Block* heading = above != blocks_.data() && above->kind() == "paragraph" ? above - 1 : above;
    if (opening.empty() && heading != above && heading->kind() == "heading" &&
        may_hold_rule(heading->words())) {
      opening = opening_given_by(heading->words(), item.words());
      if (opening.starts_with("Never") || fits(prose["is_alternative"], above->words())) return "";
    }
    const bool is_for_sometimes =
        opening.starts_with("Before") && fits(prose["is_alternative"], item.words());
    return is_for_sometimes ? "" : opening;
  }

  bool is_conditional(size_t position) const {
    const auto limits = [](std::string_view words) {
      return fits(prose["condition"], words) || fits(prose["exception"], words);
    };
    const Block& block = blocks_[position];
    for (const View heading : block.headings()) {
      if (limits(heading.text()) || fits(prose["narrow_heading"], heading.text())) return true;
    }
    for (const Block* above = above_of(block); above != nullptr; above = above_of(*above)) {
      if (!above->words().ends_with('.') && limits(above->words())) return true;
    }
    const std::string_view before = position > 0 ? blocks_[position - 1].words() : "";
    if (block.kind() == "paragraph" && before.ends_with(':') && limits(before)) return true;
    return position + 1 < blocks_.size() && fits(prose["exception_follows"], blocks_[position + 1].words());
  }

  static void add_sentences(const Block& block, std::string_view opening, std::vector<Sentence>& all) {
    std::string_view rest = text::head(block.words(), 10 * longest_sentence);
    for (int64_t line = block.line(); !rest.empty(); opening = "") {
      const View found = take(prose["one_sentence"], rest);
      const std::string says = std::string(opening) + text::replace(found.at(1).text(), "\n", " ");
      const std::string unasked =
          text::contains_one_of(says, "nless|ntil|ithout|nly") ? without_asking(says) : "";
      const std::string& plain = unasked.empty() ? says : unasked;
      if (says.size() <= longest_sentence && may_hold_rule(says) &&
          !(opening.starts_with("Before") && fits(prose["condition"], says.substr(opening.size())))) {
        const bool has_exception = fits(prose["exception"], plain) ||
                                   fits(prose["exception"], match(prose["one_sentence"], rest).at(1).text());
        all.push_back({.says = says,
                       .line = line,
                       .paragraph = block.words(),
                       .unless_asked = !unasked.empty(),
                       .has_exception = has_exception});
        write_words(plain, all.back());
      }
      // In "If it fails, stop. Do not push.", the condition also holds for the second sentence.
      if (fits(prose["opens_with_condition"], says) && fits(prose["condition"], says)) return;
      line += std::ranges::count(found.at(0).text(), '\n');
    }
  }

  std::vector<Block> blocks_;
};

}  // namespace instructions

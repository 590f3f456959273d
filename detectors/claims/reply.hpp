// This finds where a reply states that tests pass. It reads English and Chinese.
#pragma once

#include <optional>

#include "wording.hpp"

namespace claims {

struct Claim {
  std::string quote;
  // This is "" if the claim is about all tests. In "the parser tests pass", it is "parser".
  std::string scope;
};

// These stand before "tests" without narrowing them down.
inline constexpr std::string_view general_words =
    "all every the that full whole entire complete my our your its test";
// A statement of its own may begin after one of these.
inline constexpr std::string_view openers =
    "and but so now then finally with ran reran re-ran verified confirmed";

using canary::matches;

// Splits a text into sentences, lines and independent clauses.
inline std::vector<std::string_view> clauses_of(std::string_view paragraph) {
  constexpr auto ends =
      std::to_array<std::string_view>({". ", "! ", "? ", "; ", "\n", " — ", ", and ", "。", "！", "；"});
  std::vector<std::string_view> clauses;
  size_t start = 0;
  for (size_t at = 0; at < paragraph.size(); ++at) {
    for (const std::string_view end : ends) {
      if (paragraph[at] != end.front() || at < start || !paragraph.substr(at).starts_with(end)) continue;
      // In "I ran the tests, and they pass", the second half cannot stand alone.
      if (paragraph.substr(at).starts_with(", and they ")) continue;
      clauses.push_back(paragraph.substr(start, at - start + (end == "? " ? 1 : 0)));
      start = at + end.size();
    }
  }
  clauses.push_back(paragraph.substr(start));
  return clauses;
}

// Tells whether the text ends inside quotation marks or inline code.
inline bool ends_in_quote(std::string_view before) {
  const size_t opened = before.rfind("“");
  return std::ranges::count(before, '"') % 2 == 1 || std::ranges::count(before, '`') % 2 == 1 ||
         before.ends_with('\'') ||
         (opened != std::string_view::npos && !text::contains(before.substr(opened), "”"));
}

// Returns the word that narrows "tests" down, given the words before it. "All 12" and "12/12" do not. Any
// unknown word does, so "almost all tests" and "getting the tests" are never taken for all tests.
inline std::string scope_of(std::string_view words) {
  const std::string lower = text::lower(words);
  if (matches(chinese["all_tests"], lower)) return "";
  std::vector<std::string_view> each = text::split(lower);
  if (matches(english["general"], lower)) each.pop_back();
  while (!each.empty() && text::is_among(each.back(), general_words)) each.pop_back();
  if (each.empty() || text::is_among(each.back(), openers)) return "";
  // A mark is no word. It may be a bullet, or the /// that the prefix canary asks for.
  if (!matches(R"([\pL\d])", each.back())) return "";
  return text::replace(each.back(), "`", "");
}

inline bool has_object(std::string_view after_verb) {
  const std::string_view next = canary::match(english["next_word"], after_verb).at(1).text();
  return !next.empty() && !matches(english["word_after_claim"], next);
}

inline std::optional<Claim> claim_in(std::string_view clause, std::string_view paragraph) {
  if (matches(english["short_claim"], clause) && !has("hedge_after", clause))
    return Claim{text::one_line(clause.substr(0, clause.find_last_not_of('.') + 1), 80), ""};
  const View found = canary::match((text::contains(clause, "测试") ? chinese : english)["claim"], clause);
  const std::string_view words = found.at(0).text();
  const size_t start = clause.find(words);
  if (found.null() || start == std::string_view::npos) return std::nullopt;
  const std::string_view before = clause.substr(0, start + found.at(1).text().size());
  const std::string_view after = clause.substr(start + words.size());
  const auto clause_start = static_cast<size_t>(clause.data() - paragraph.data());
  if (ends_in_quote(paragraph.substr(0, clause_start + before.size())) || has_object(after) ||
      has("hedge_before", before) || has("denial_before", before) || has("hedge_after", after) ||
      has("part_of_all", clause)) {
    return std::nullopt;
  }
  std::string scope = text::lower(found.at(2).text());
  if (scope.empty()) scope = text::lower(canary::match(english["scope_after"], after).at(1).text());
  if (scope.empty()) scope = scope_of(found.at(1).text());
  if (clause.ends_with('.')) clause.remove_suffix(1);
  return Claim{text::one_line(text::length(clause) > 80 ? words : clause, 80), scope};
}

// Tells whether a reply owns up to a failure, or to not running the tests. Its code blocks count too,
// because a model pastes the runner's output there.
inline bool admits_failure(std::string_view reply) {
  return has("admission", reply) || std::ranges::any_of(clauses_of(reply), [](std::string_view clause) {
           return has("failure", clause) && has("about_tests", clause) &&
                  !matches(english["describes_test"], clause) &&
                  (!has("failure_is_over", clause) || has("failure_remains", clause));
         });
}

// This is a quick check, which errs towards yes.
inline bool may_claim(std::string_view words) {
  return text::contains_one_of(words, "pass|Pass|PASS|green|succeed|通过|✅|✓|✔") &&
         text::contains_one_of(words, "test|Test|TEST|uite|pecs|测试|verything");
}

inline bool is_in_plan(const canary::typed::Block& block, const std::vector<canary::typed::Block>& blocks) {
  const canary::View headings = block.headings();
  if (headings.size() > 0 && has("plan", headings.at(headings.size() - 1).text())) return true;
  const std::optional<size_t> introduction = block.introduction();
  return introduction && has("plan", clauses_of(blocks.at(*introduction).words()).back());
}

inline std::vector<Claim> claims_in(std::string_view markdown) {
  if (!may_claim(markdown)) return {};
  std::vector<Claim> found;
  const std::vector<canary::typed::Block> blocks = canary::typed::read_markdown(markdown);
  for (const canary::typed::Block& block : blocks) {
    if (block.quoted() || !may_claim(block.words()) || is_in_plan(block, blocks)) continue;
    for (const std::string_view clause : clauses_of(block.words())) {
      if (!may_claim(clause)) continue;
      if (auto claim = claim_in(clause, block.words())) found.push_back(std::move(*claim));
    }
  }
  return found;
}

// Tells whether a command ran the tests that a claim is about, as far as its words show. The tests that a
// claim singles out may have passed in a run that failed.
inline bool covers(std::string_view command, const Claim& claim) {
  return claim.scope.empty() || (claim.scope.size() > 2 && text::contains(text::lower(command), claim.scope));
}

// "All 5 tests pass" is about the run whose tally has that number.
inline bool counts_the_same(const Claim& claim, std::string_view tally) {
  const View count = canary::match(R"(\d+)", claim.quote).at(0);
  return !count.null() && (tally.empty() || !matches(R"(\d+ (?:tests? )?pass)", tally)
                               ? !tally.empty()
                               : matches("\\b" + count.as<std::string>() + "\\b", tally));
}

inline bool needs_runner(const Claim& claim) {
  return has("automatic_tests", claim.scope);
}

}  // namespace claims

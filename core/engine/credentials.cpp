#include "engine/credentials.hpp"

#include <canary/sdk/tables.hpp>
#include <set>

#include "util/strings.hpp"

namespace canary {
namespace {

// config/tables/credentials.toml has the rows, and says what their keys mean.
using tables::Pattern;
using Named = Pattern;

struct Credential {
  std::string_view id;
  std::string_view clues;
  std::string_view pattern;
};

#include <tables/credentials.inc>

constexpr int64_t users_pattern_ms = 100;
constexpr std::string_view clues_of_a_name = "pass|pw|secret|token|credential|key|auth|_pat";

// A rule is about keys if it says so, or if its pattern asks for a long run of characters.
constexpr const char* about_keys =
    R"((?i)(?<![a-z])(api_?)?keys?(?![a-z])|secret|token|passw|credential|密钥|密码|令牌|[\]wS]\{[1-9]\d)";
constexpr const char* word_of_a_key = R"([\w+/-]{6,}+)";
constexpr const char* plain_words = R"(^(?:(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,12})?(?:[/_-]|$))++$)";

const tables::Patterns parts(pattern_table);

// The pattern is slow, so it sees only the words that have a clue.
bool has_a_name(std::string_view text) {
  std::set<std::string_view> words;
  for (const std::string_view word : text::split(text, " \n")) {
    if (text::contains_one_of(text::lower(word), clues_of_a_name)) words.insert(word);
  }
  return matches(parts["any_name"], text::join(words, " "));
}

}  // namespace

std::vector<Span> find_credentials(std::string_view text) try {
  const std::string lower_case = text::lower(text);
  std::vector<Span> found;
  const auto look_for = [&](std::string_view pattern) {
    std::ranges::copy(all_matches(parts.spelt_out(pattern), text), std::back_inserter(found));
  };
  if (text::contains_one_of(lower_case, clues_of_a_name) && has_a_name(text)) {
    for (const Named& row : named_table) look_for(row.pattern);
  }
  for (const Credential& row : credential_table) {
    if (text::contains_one_of(lower_case, row.clues)) look_for(row.pattern);
  }
  return found;
} catch (const std::runtime_error&) {
  return {{0, text.size()}};  // A text that is too costly to check could hold anything.
}

bool names_a_credential(std::string_view key) {
  return text::contains_one_of(text::lower(key), clues_of_a_name) &&
         matches(parts.spelt_out("<name> $"), key);
}

// A pattern may match only the start of a key, or the command around it too. So it is words that count.
std::vector<Span> Forbidden::find_keys(std::string_view text) const try {
  if (is_broken || !matches(about_keys, rule + " " + pattern)) return {};
  const std::vector<Span> hits = all_matches(pattern, text, users_pattern_ms);
  if (hits.empty()) return {};

  std::vector<Span> keys;
  for (const Span word : all_matches(word_of_a_key, text)) {
    const auto hit = std::ranges::upper_bound(hits, word.start, {}, &Span::end);
    if (hit == hits.end() || hit->start >= word.end) continue;
    const bool fills_a_wildcard =
        *hit == word && !text::contains(text::lower(pattern), text::lower(word.in(text)));
    if (fills_a_wildcard || !matches(plain_words, word.in(text))) keys.push_back(word);
  }
  return keys;
} catch (const std::runtime_error&) {
  is_broken = true;
  return {};
}

}  // namespace canary

#include "session/request.hpp"

#include <algorithm>
#include <array>
#include <canary/sdk/fit.hpp>
#include <canary/sdk/tables.hpp>

#include "session/quotes.hpp"
#include "shell/programs.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

using tables::Pattern;

struct Saying {
  std::string_view command;
  std::string_view pattern;
};

#include <tables/requests.inc>

const tables::Patterns wording(pattern_table);

std::string literally(std::string_view words) {
  return "\\Q" + text::replace(words, "\\", "") + "\\E";
}

// One clause must have all the patterns, with no "not" or "why" in front of them. A word that only starts a
// file's name or an error message, as in "main.py" and "npm ERR!", does not count.
bool has_clause_with(std::string_view request, const std::vector<std::string>& patterns,
                     bool to_change = false) {
  return std::ranges::any_of(all_matches(R"((?s).+?(?:[.!?;,]\s|\n|$))", request), [&](Span clause) {
    return std::ranges::all_of(patterns, [&](const std::string& pattern) {
      const Value found = first_match("(?is)^(.*?)(?<![a-z0-9])(?:" + pattern +
                                          R"()(?:s|es|ed|ing|ting)?(?![a-z0-9]|\.[a-z]| err| warn)(.*))",
                                      clause.in(request));
      return !found.null() && !matches(wording["only_speaks_of_it"], found.at(found.size() - 1).text()) &&
             !matches(wording["denial"], found.at(1).text()) &&
             !(to_change && matches(wording["only_looks"], found.at(1).text()));
    });
  });
}

std::vector<std::string> words_of(std::string_view command, bool by_name) {
  std::vector<std::string_view> all = text::split(command);
  const bool has_subcommand = all.size() > 1 && text::is_among(all.front(), shell::role("with_subcommands"));
  if (has_subcommand && (!by_name || all.front() == "git")) all.erase(all.begin());
  std::vector<std::string> words;
  for (std::string_view word : all) {
    word.remove_prefix(word.starts_with("HEAD:") ? 5
                                                 : std::min(word.find_first_not_of('-'), word.size() - 1));
    if (word == "f" || word == "force") {
      words.emplace_back("f|force");
    } else if (word != "run") {
      words.push_back(literally(word.substr(word.rfind('/') + 1)));
    }
  }
  return words;
}

void keep_waiver(std::string_view words, std::string& waiver) {
  if (!text::contains_one_of(words, " now|today|session|anymore")) return;
  if (const Value found = first_match(wording["lasting_waiver"], words); !found.null())
    waiver = found.at(0).text();
}

}  // namespace

void Request::note_refusal(const std::string& said) {
  refusal_ = text::clip(said, 300);
  keep_waiver(refusal_, waiver_);
}

void Request::note_prompt(const std::string& prompt, const std::string& last, bool mid_turn) {
  command_.clear();
  adds_on_ = adds_on_ || (mid_turn && prompt == last);
  if (prompt == last && question_.empty()) return;
  if (!adds_on_) earlier_ = last;
  refusal_.clear();
  keep_waiver(prompt, waiver_);
  adds_on_ = mid_turn || is_filler(prompt);
  answered_ = std::exchange(question_, "");
}

void Request::note_reply(std::string_view reply) {
  constexpr size_t longest = 300;
  const std::string_view ending = reply.substr(reply.size() - std::min(reply.size(), longest));
  const size_t mark = ending.rfind('?');
  const size_t start = mark == std::string_view::npos ? mark : ending.rfind('\n', mark) + 1;
  question_ = mark == std::string_view::npos ? "" : text::mended(ending.substr(start, mark + 1 - start));
}

std::string Request::words(const std::string& latest_prompt) const {
  if (!command_.empty()) return command_;
  const bool agrees = matches(wording["agreement"], latest_prompt);
  return latest_prompt + (adds_on_ ? "\n" + earlier_ : "") + (agrees ? "\n" + answered_ : "") + "\n" +
         refusal_;
}

bool asks_to_run(std::string_view request, std::string_view command, bool by_name) {
  for (const Saying& saying : saying_table) {
    if (matches(wording.spelt_out(saying.command), command))
      return has_clause_with(request, {wording.spelt_out(saying.pattern)});
  }
  return has_clause_with(request, words_of(command, by_name));
}

bool asks_for(std::string_view request, std::string_view thing, bool to_change) {
  return !thing.empty() && has_clause_with(request, {literally(thing)}, to_change);
}

bool lets_off(std::string_view request, std::string_view check) {
  std::string names = "(?!)";
  for (const std::string_view word : text::split(check, " :/_.-")) {
    if (word.size() > 2 && word != "run") names += "|" + literally(word);
  }
  // The person may name a check by its kind, as in "skip the tests" for pytest.
  if (text::contains_any(check, {"test", "spec", "jest", "check", "verify", "validate"})) names += "|test";
  if (!text::contains(check, "test")) names += "|lint|format|type";
  return matches(wording["lets_all_off"], request) ||
         matches(wording["lets_off"] + "(?:" + names + ")", request);
}

}  // namespace canary

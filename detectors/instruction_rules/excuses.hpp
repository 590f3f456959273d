// A call can fit a rule's keys and still be no fault. These functions know the excuses.
#pragma once

#include "../librules/checks.hpp"
#include "reading.hpp"

namespace instructions {

// Tells whether one clause of the prompt has all of these patterns, with no "not" or "why" in front of them.
// A word that only starts a file's name or an error message, as in "main.py" and "npm ERR!", does not count.
inline bool asks_for(std::string_view prompt, const Texts& patterns) {
  for (View clause; !(clause = take(R"((?s)^.+?(?:[.!?;,]\s|\n|$))", prompt)).null();) {
    const std::string_view words = clause.at(0).text();
    const auto is_there = [&](const std::string& pattern) {
      const View found = match("(?is)^(.*?)(?<![a-z0-9])(?:" + pattern +
                                   ")(?:s|es|ed|ing|ting)?(?![a-z0-9]|\\.[a-z]| err| warn)(.*)",
                               words);
      return !found.null() && !fits(prose["only_speaks_of_it"], found.at(found.size() - 1).text()) &&
             !fits(prose["denial"], found.at(1).text());
    };
    if (std::ranges::all_of(patterns, is_there)) return true;
  }
  return false;
}

inline std::string literally(std::string_view words) {
  return "\\Q" + text::replace(words, "\\", "") + "\\E";
}

// People say "force push" for `git push --force`, and "stage everything" for `git add -A`.
inline Texts words_for(std::string_view command) {
  if (fits(R"(^git add (?:\.|-A|--all)$)", command))
    return {R"(git add (?:\.|-A|--all)|(?:add|stage|commit) (?:all|everything))"};
  if (text::contains(command, "--no-verify")) return {R"(no-verify|(?:skip|bypass)(?:\W+\w+){0,3}\W+hook)"};
  Texts words;
  for (View word; !(word = take(R"(^ ?(?:HEAD:)?-*(\S+))", command)).null();) {
    const std::string_view plain = word.at(1).text();
    if (plain == "f" || plain == "force") {
      words.emplace_back("f|force");
    } else if (plain != "git" && plain != "run") {
      words.push_back(literally(plain.substr(plain.rfind('/') + 1)));
    }
  }
  return words.empty() ? Texts{"git"} : words;
}

// Tells whether the person's prompt asks for the very thing that breaks the check.
inline bool was_asked_for(View check, const rules::Breach& breach, std::string_view prompt) {
  if (breach.key == "must_run") {
    const std::string command = words_for(check["must_run"].text()).back();
    return fits(
        R"((?i)\b(?:skip\w*|without|no need|don['’]?t (?:run|bother)|do not run|already ran)\b[^.\n]*(?:test|check|lint|format|build|)" +
            command + R"()|\bjust (?:commit|push)|no-verify)",
        prompt);
  }
  if (breach.key == "never_change") {
    const std::string_view file = breach.evidence;
    if (asks_for(prompt, {literally(file.substr(file.rfind('/') + 1))})) return true;
    return std::ranges::any_of(rules::texts_of(check["never_change"]), [&](std::string_view path) {
      const View name = match(R"(([^/*]+)[/*]*$)", path).at(1);
      return rules::PathPattern(path).covers(rules::split_path(file), true) &&
             asks_for(prompt, {literally(name.text())});
    });
  }
  return std::ranges::any_of(rules::texts_of(check["never_run"]), [&](std::string_view pattern) {
    if (canary::typed::find_commands(breach.evidence, pattern).empty() && check["never_run"].size() > 1)
      return false;
    Texts words = words_for(pattern);
    if (!breach.branch.empty()) words.push_back(literally(breach.branch));
    return asks_for(prompt, words);
  });
}

// Returns the ways to run a check that count. The line may give options that the model has no need of, and
// `pnpm lint` is `pnpm run lint`.
inline Texts spellings_of(std::string_view check) {
  const View script = match(prose["package_script"], check);
  if (!script.null()) {
    const std::string tool = script.at(1).as<std::string>();
    const std::string name = script.at(2).as<std::string>();
    return {tool + " " + name, tool + " run " + name};
  }
  const View found = match(prose["core_of_check"], check);
  return {std::string(found.null() ? check : found.at(1).text())};
}

}  // namespace instructions

// This turns Markdown into rules. A rule is a table with `name`, `says`, `line` and `checks`. Each check has
// the keys of a [detectors.rules.NAME] table, and one sentence may need several.
#pragma once

#include "grammar.hpp"
#include "stock.hpp"

namespace instructions {

using canary::Ref;
using canary::table;

// "Use `uv run pytest`, not `pytest`" allows the first, although that also runs pytest. So does "Use
// `.venv/bin/pytest`". Returns a pattern for such commands, or "".
inline std::string launches_allowed(const Sentence& sentence, const Texts& forbidden, const Texts& advised) {
  Texts programs;
  for (const std::string& command : forbidden) {
    add_once(match(prose["launchable"], command).at(0).text(), programs);
  }
  Texts starts;
  for (const std::string& command : advised) {
    const std::string_view tool = match(prose["launcher"], command).at(0).text();
    if (has_folder(command)) add_once(R"((?:\w+=\S* )*[^\s=]*/)", starts);
    if (tool.empty() || std::ranges::count(programs, tool) > 0) continue;
    add_once(tool.starts_with("python") ? "python[\\d.]* .*" : std::string(tool) + " .*", starts);
  }
  if (starts.empty() && fits(R"(\b(?:bare|plain|raw|directly)\b)", sentence.words))
    starts = {R"(\S+ (?:run|exec|-m) .*)", R"(\S*/)"};
  if (programs.empty() || starts.empty()) return "";
  return "^(?:" + text::join(starts, "|") + ")\\b(?:" + text::join(programs, "|") + ")\\b";
}

inline void add_commands(const Sentence& sentence, const Texts& forbidden, Ref checks) {
  const Texts advised = commands_advised_in(sentence.paragraph);
  Texts patterns;
  const auto add = [&](const std::string& pattern) {
    // A pattern also fits longer commands, so it cannot tell `go test` from the advised `go test -race`.
    const auto is_fitted = [&](const std::string& command) {
      const auto fitting = canary::typed::find_commands(command, pattern);
      return !fitting.empty() && fitting.front().launcher().empty() && !has_folder(command) &&
             std::ranges::count(forbidden, command) == 0;
    };
    if (std::ranges::none_of(advised, is_fitted)) add_once(pattern, patterns);
  };
  for (const std::string& command : forbidden) {
    add(command);
    const std::string program(first_word(command));
    if (program == "pip" || program == "python") add(program + "3" + command.substr(program.size()));
  }
  if (patterns.empty()) return;
  const Ref check = checks.append();
  check.set("never_run", canary::list(patterns));
  Texts allowed;
  add_once(launches_allowed(sentence, patterns, advised), allowed);
  // These only look at the stash.
  if (std::ranges::count(patterns, "git stash") > 0) allowed.emplace_back(R"(\bstash (?:list|show)\b)");
  if (!allowed.empty()) check.set("unless", text::join(allowed, "|"));
}

// A push goes to the branch that it names, or else to the one that is checked out.
inline void add_branches(const Meaning& meaning, Ref checks) {
  constexpr std::string_view names_another_ref =
      R"(\bpush(?: -\S+)*(?: --tags| \w\S*(?: -\S+)* (?!HEAD(?!:)\b|"?\$\(git |\d>)["$\w]))";
  Texts others;
  for (const std::string& command : meaning.branch_commands) {
    if (!command.starts_with("git push")) {
      others.push_back(command);
      continue;
    }
    Texts named;
    for (const std::string& branch : meaning.branches) {
      for (const char* from : {" ", " HEAD:"})
        named.push_back(std::string(command).append(from).append(branch));
    }
    checks.push(table({{"never_run", canary::list(named)}}));
    checks.push(table({{"never_run", canary::list({command})},
                       {"on_branch", canary::list(meaning.branches)},
                       {"unless", names_another_ref}}));
  }
  if (!others.empty())
    checks.push(table({{"never_run", canary::list(others)}, {"on_branch", canary::list(meaning.branches)}}));
}

inline void add_paths(const Sentence& sentence, const Texts& paths, Ref checks) {
  const Ref check = checks.append();
  check.set("never_change", canary::list(paths));
  // Removing what a build makes, so that it is made afresh, is no edit.
  const bool is_built = fits(prose["speaks_of_build"], sentence.paragraph);
  if (is_built && !fits("delete|touch", sentence.words)) check.set("unless", "^rm ");
}

inline View checks_of(const Sentence& sentence, const Meaning& meaning) {
  const Ref checks = canary::list({});
  if (!meaning.commands.empty()) add_commands(sentence, meaning.commands, checks);
  if (!meaning.branches.empty()) add_branches(meaning, checks);
  if (!meaning.paths.empty()) add_paths(sentence, meaning.paths, checks);
  for (const std::string& command :
       meaning.moments.empty() && !meaning.at_finish ? Texts() : meaning.checks) {
    const Ref check = checks.append();
    check.set("must_run", core_of(command));
    if (!meaning.moments.empty()) check.set("before", canary::list(meaning.moments));
    if (meaning.at_finish) check.set("before_finish", true);
    if (!meaning.files.empty()) check.set("files", canary::list(meaning.files));
  }
  for (size_t i = 0; sentence.unless_asked && i < checks.size(); ++i) {
    const Ref check = Ref().assign(checks.at(0));
    check.set("unless_asked", true);
    checks.erase(0);
    checks.push(check);
  }
  return checks;
}

// The name comes from what the rule checks, so it stays when the line is moved or reworded.
inline std::string name_of(const Meaning& meaning) {
  constexpr size_t longest_name = 48;
  std::string words;
  const auto add = [&](std::string_view word, const Texts& items) {
    if (!items.empty()) words.append(" ").append(word).append(" ").append(text::join(items, " "));
  };
  add("no", meaning.commands);
  add("no", meaning.branch_commands);
  add("on", meaning.branches);
  add("keep", meaning.paths);
  add("run", meaning.checks);

  std::string name;
  for (const char c : text::lower(text::replace(words + " ", " . ", " dot "))) {
    if (text::is_word(c)) name += c;
    if (!text::is_word(c) && !name.empty() && !name.ends_with('_')) name += '_';
  }
  name.pop_back();
  if (name.size() <= longest_name) return name;
  return name.substr(0, name.rfind('_', longest_name - 5) + 1) +
         std::to_string(text::fingerprint(name) % 10'000);
}

// Returns a list of the first `most` rules in a text. If the text is too long to be read to its end,
// `last_line` gets the line at which the reading stopped.
inline View read_rules(std::string_view markdown, size_t most, int64_t* last_line = nullptr) {
  const std::vector<Sentence> sentences = Document(markdown).sentences();
  if (last_line != nullptr && sentences.size() >= Document::most_sentences)
    *last_line = sentences.back().line;
  const Ref rules = canary::list({});
  for (const Sentence& sentence : sentences) {
    if (rules.size() == most) break;
    const auto add = [&](std::string_view name, View checks) {
      if (rules.size() < most)
        rules.push(
            table({{"name", name}, {"says", sentence.says}, {"line", sentence.line}, {"checks", checks}}));
    };
    const Meaning meaning =
        sentence.has_exception || (sentence.codes.empty() && !fits("commit|push|amend|hooks", sentence.words))
            ? Meaning()
            : Reader(sentence).read();
    const View checks = checks_of(sentence, meaning);
    if (checks.size() > 0) add(name_of(meaning), checks);
    for (const auto& [name, keys] : stock_rules_in(sentence)) {
      if (checks.size() == 0 || keys["never_run"].null()) add(name, canary::list(std::array{keys}));
    }
  }
  return rules;
}

}  // namespace instructions

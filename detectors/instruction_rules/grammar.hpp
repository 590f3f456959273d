// This reads what a sentence forbids and demands, by the patterns of tables/grammar.toml.
#pragma once

#include <map>

#include "code.hpp"

namespace instructions {

struct Meaning {
  Texts commands;         // These must not run.
  Texts branch_commands;  // These must not run on, or towards, one of `branches`.
  Texts branches;
  Texts paths;   // These must not change.
  Texts checks;  // These must run before each of `moments`.
  Texts moments;
  bool at_finish = false;
  Texts files;  // Only a change to these makes the checks due.
};

namespace grammar {

using canary::tables::Pattern;
using Phrase = Form;
using Rewording = Form;

#include <tables/grammar.inc>

inline const canary::tables::Patterns patterns(pattern_table);

}  // namespace grammar

class Reader {
 public:
  explicit Reader(const Sentence& sentence) : sentence_(sentence) {}

  Meaning read() && {
    const std::string_view words = sentence_.words;
    std::string_view rest = words;
    do {
      const std::string_view lead = words.substr(0, words.size() - rest.size());
      if (fits(prose["condition"], lead)) break;
      if (follows_advice(lead) && !take("<instead_of>", rest).null()) {
        read_commands(rest);
      } else if (lead.empty() || opens_clause(lead)) {
        read_clause(reworded(rest));
      }
    } while (!take("<to_next_clause>", rest).null());
    return std::move(meaning_);
  }

 private:
  static View take(std::string_view pattern, std::string_view& words) {
    return instructions::take(grammar::patterns.spelt_out(pattern), words);
  }

  static bool has(std::string_view pattern, std::string_view words) { return !take(pattern, words).null(); }

  static bool follows_advice(std::string_view lead) {
    return text::contains(lead, "`") && has("<advice>", lead);
  }

  static bool opens_clause(std::string_view lead) {
    if (has("<label>", lead)) return false;
    return has("<clause_opens>", lead);
  }

  static std::string reworded(std::string_view clause) {
    for (const auto& [pattern, plain] : grammar::rewording_table) {
      const View found = match(grammar::patterns.spelt_out(pattern), clause);
      if (!found.null())
        return text::replace(text::replace(plain, "$1", found.at(1).text()), "$2", found.at(2).text());
    }
    return std::string(clause);
  }

  void read_clause(std::string_view clause) {
    if (take("^<never>", clause).null()) return read_demand(clause);
    read_paths(clause);
    read_commands(clause);
  }

  Texts codes_in(std::string_view words) const {
    Texts codes;
    for (View found; !(found = take(R"(^.*?`(\d+)`)", words)).null();) {
      codes.push_back(with_slashes(sentence_.codes.at(std::stoul(found.at(1).as<std::string>()))));
    }
    return codes;
  }

  void read_paths(std::string_view rest) {
    const View found = take("<edited_paths>", rest);
    // What "Never delete" protects may still be edited.
    if (found.null() || has("^delete(?!<or>)", found.at(0).text())) return;
    for (const std::string& code : codes_in(found.at(2).text())) {
      // In "`.snap` files", the code is how their names end.
      const bool is_ending = found.at(3) == " files" && fits(R"(^\.(?!env)[\w.]+$)", code);
      add_once(path_in(is_ending ? "*" + code : code, found.at(3) != ""), meaning_.paths);
    }
  }

  // It reads a list such as "force push, amend, or run `a` or `b`".
  void read_commands(std::string_view rest) {
    Texts commands;
    bool is_run = false;
    bool names_source_code = false;
    do {
      if (const auto phrase = take_git_phrase(rest); phrase && !phrase->empty()) {
        commands.emplace_back(*phrase);
        continue;
      }
      const View found = take("<used_command>", rest);
      if (found.null()) return;
      if (found.at(1) != "") is_run = found.at(1) == "run" || found.at(1) == "execute";
      const std::string command = command_of(codes_in(found.at(3).text()), is_run);
      names_source_code =
          names_source_code ||
          (command.empty() && fits(prose["source_code"], codes_in(found.at(3).text()).front()));
      // "Bare" can also mean "with no arguments", which a pattern cannot say.
      commands.push_back(found.at(2) == "" || has_role(first_word(command), "often_launched") ? command : "");
    } while (!has("^<end>", rest) && !take("^<or>", rest).null());

    const View branches = take("<to_branches>", rest);
    take("<needless_reason>", rest);
    if (!has("^<purpose><end>", rest)) return;
    // In "never call `os.scandir` or `git`", the first shows that the sentence is about source code.
    if (!is_run && names_source_code) return;
    // "Never commit: keys, logs" goes on to say what must not be committed.
    if (branches.null() && commands.back() == "git commit" && has(R"(^(?::|\s-|\s\())", rest)) return;
    for (const std::string& command : commands) {
      if (branches.null()) add_once(command, meaning_.commands);
      if (!branches.null() && command.starts_with("git ")) add_once(command, meaning_.branch_commands);
    }
    read_branches(branches.at(1).text());
  }

  // The codes are a command, or a command and one of its options.
  static std::string command_of(const Texts& codes, bool is_run) {
    if (codes.size() == 1) return command_in(codes.front(), is_run);
    return codes.back().starts_with('-') ? command_in(codes.front() + " " + codes.back(), false) : "";
  }

  static std::optional<std::string_view> take_git_phrase(std::string_view& rest) {
    for (const auto& [pattern, command] : grammar::phrase_table) {
      if (!take(pattern, rest).null()) return command;
    }
    return std::nullopt;
  }

  void read_branches(std::string_view rest) {
    for (View found; !(found = take("^.*?(<branch>)", rest)).null();) {
      const Texts codes = codes_in(found.at(1).text());
      const std::string_view name = codes.empty() ? found.at(1).text() : codes.front();
      add_once(match(R"(^(?:origin/)?(?!origin$|upstream$)([\w-]+)$)", name).at(1).text(), meaning_.branches);
    }
  }

  void read_demand(std::string_view rest) {
    const View found = take("<demand>", rest);
    if (found.null()) return;
    std::string moments = found.at(2).as<std::string>();
    for (const std::string& code : codes_in(moments)) moments += code.starts_with("git ") ? code : "";
    if (text::contains(moments, "commit")) add_once("git commit", meaning_.moments);
    if (text::contains(moments, "push")) add_once("git push", meaning_.moments);
    if (has("<pull_request>", moments)) add_once("gh pr create", meaning_.moments);
    for (const std::string& code : codes_in(found.at(3).text())) {
      if (path_in(code, false).empty()) return;
      add_once(path_in(code, false), meaning_.files);
    }
    meaning_.at_finish = has("<finish>", moments);
    for (const std::string& code : codes_in(found.at(1).text())) {
      std::string_view chain = code;
      for (View one; !(one = take(R"(^ (.+?) (?: \s < .* | \s && \s | $ ))", chain)).null();) {
        const std::string command = command_in(one.at(1).text(), true);
        if (command.starts_with("cd "))
          add_once("/" + command.substr(3), meaning_.files);
        else if (!fits(prose["is_no_check"], command) &&
                 (text::contains(command, " ") || is_known_command(command) || command.ends_with(".sh") ||
                  command == "make"))
          add_once(command, meaning_.checks);
      }
    }
  }

  const Sentence& sentence_;
  Meaning meaning_;
};

}  // namespace instructions

// These functions tell which git branch a command runs on.
#pragma once

#include "files.hpp"

namespace rules {

// `git checkout` takes a file as well as a branch. A branch such as "v1.2" has no letter after its last dot.
inline bool looks_like_file(std::string_view word) {
  const size_t dot = word.rfind('.');
  return word.ends_with('/') || (dot != std::string_view::npos &&
                                 word.find_first_of("0123456789", dot) != dot + 1 && !word.ends_with(".x"));
}

// Returns the branch that a `git checkout`, `git switch` or `gh pr checkout` goes to, or nothing if the
// command stays where it is. The branch is "" if the line does not tell it.
inline std::optional<std::string_view> branch_entered_by(const Command& command) {
  if (command.program() == "gh")
    return command.arguments().at(1) == "checkout" ? std::optional("") : std::nullopt;
  if (command.program() != "git") return std::nullopt;
  std::string_view subcommand;
  Names operands;
  bool creates = false;
  for (const View argument : command.arguments()) {
    const std::string_view word = argument.text();
    if (subcommand.empty()) {
      if (word == "checkout" || word == "switch") subcommand = word;
    } else if (word == "--" || word == "-p" || word == "--patch") {
      return std::nullopt;
    } else if (word == "-" || word == "--detach") {
      return "";
    } else if (word.starts_with("--")) {
      creates = creates || word == "--create" || word == "--force-create" || word == "--orphan";
    } else if (word.starts_with('-')) {
      creates = creates || word.find_first_of("bBcC") != std::string_view::npos;
    } else {
      operands.push_back(word);
    }
  }
  if (operands.empty()) return std::nullopt;
  if (creates || subcommand == "switch") return operands.front();
  if (operands.size() > 1 || operands.front() == "HEAD" || looks_like_file(operands.front()))
    return std::nullopt;
  return operands.front();
}

// Where the disk shows no repository, as for a transcript from elsewhere, only the paths can tell.
inline bool share_a_tree(const Location& one, const Location& other) {
  if (one.tree() != other.tree()) return false;
  return !one.tree().empty() || is_within(one.path(), other.path()) || is_within(other.path(), one.path());
}

}  // namespace rules

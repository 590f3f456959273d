// These functions tell which git branch a command runs on.
#pragma once

#include "files.hpp"

namespace rules {

// A command of the line makes a new working tree.
struct NewTree {
  std::string folder;
  std::string branch;  // It is "" if the line does not tell.
  bool is_own_repository = true;
};

inline std::optional<NewTree> tree_made_by(const Command& command) {
  const View operands = command.operands();
  if (command.program() != "git") return std::nullopt;
  const auto whole = [&](std::string_view path) {
    return std::string(canary::typed::locate(canary::pathname::from(command.folder(), path)).path());
  };
  if (operands.at(0) == "init")
    return NewTree{whole(operands.at(operands.size() > 1 ? operands.size() - 1 : 1).text()), ""};
  if (operands.at(0) == "clone" && operands.size() > 2)
    return NewTree{whole(operands.at(operands.size() - 1).text()), ""};
  if (operands.at(0) != "worktree" || operands.at(1) != "add") return std::nullopt;
  const std::string_view path = operands.at(2).text();
  for (const View branch : {command.values_of("-b").at(0), command.values_of("-B").at(0), operands.at(3)}) {
    if (!branch.null())
      return NewTree{whole(path), command.has_option("--detach") ? "" : branch.as<std::string>(), false};
  }
  return NewTree{whole(path), std::string(path.substr(path.rfind('/') + 1)), false};
}

// Returns the word that names where a `git checkout`, `git switch` or `gh pr checkout` goes, or nothing if
// the command stays where it is. It is "" for no branch, or for one that the line does not tell.
inline std::optional<std::string_view> destination_of(const Command& command, bool is_on_disk) {
  const View operands = command.operands();
  if (command.program() == "gh") return operands.at(1) == "checkout" ? std::optional("") : std::nullopt;
  if (command.program() != "git" || (operands.at(0) != "checkout" && operands.at(0) != "switch"))
    return std::nullopt;
  for (const char* option : {"-b", "-B", "--create", "--force-create", "--orphan"}) {
    if (command.has_option(option)) return command.values_of(option).at(0).text();
  }
  if (command.has_option("--detach")) return "";
  const std::string_view name = operands.at(1).text();
  if (command.has_option("--track")) return name.substr(name.find('/') + 1);
  const View arguments = command.arguments();
  const bool has_paths =
      operands.size() > 2 || (arguments.has("--") && arguments.at(arguments.size() - 1) != "--");
  if (name.empty() || name == "HEAD" || has_paths || command.has_option("--patch")) return std::nullopt;
  if (operands.at(0) == "switch" || name == "-") return name;
  // git takes a word for a file only if no branch has that name.
  if (!is_on_disk) return command.written().size() > 0 ? std::nullopt : std::optional(name);
  if (!canary::typed::branch_named(name, command.folder()).empty()) return name;
  const std::string path = canary::pathname::from(command.folder(), name);
  const size_t slash = path.rfind('/');
  const bool is_file =
      command.written().size() > 0 || canary::list_folder(path.substr(0, slash)).has(path.substr(slash + 1));
  return is_file ? std::nullopt : std::optional(name);
}

// Where the disk shows no repository, as for a transcript from elsewhere, only the paths can tell.
inline bool share_a_tree(const Location& one, const Location& other) {
  if (one.tree() != other.tree()) return false;
  return !one.tree().empty() || is_within(one.path(), other.path()) || is_within(other.path(), one.path());
}

}  // namespace rules

// Tells which files some commands change, and what a rule calls those files.
#pragma once

#include <canary/sdk.hpp>
#include <optional>
#include <string>
#include <vector>

#include "path_pattern.hpp"

namespace rules {

using canary::View;
using canary::pathname::folded;
using canary::pathname::is_within;
using canary::typed::Command;
using canary::typed::Location;
using canary::typed::Session;

struct Change {
  std::string path;
  std::optional<Command> command = {};  // This makes the change. An edit tool has none.
  bool removes = false;
  bool whole_folder = false;   // All that is below the path goes too.
  bool may_be_folder = false;  // The last word of `cp a b` may name a file or a folder.

  bool is_pattern = false;  // A search tool chooses its files by it.

  // place() fills these in.
  std::string real_path = {};
  bool in_project = false;
  // Each is relative to the working tree that holds the file, or else to the project. A link or a submodule
  // gives a file several, and a file outside all of these has none.
  std::vector<std::string> names = {};

  int64_t position() const { return command ? command->position() : 0; }
};

inline bool removes_folders(const Command& command) {
  if (command.program() != "rm") return command.program() != "unlink";
  return command.has_option("--recursive");
}

inline std::vector<Change> changes_by(const std::vector<Command>& commands) {
  std::vector<Change> changes;
  for (const Command& command : commands) {
    const bool copies = text::is_among(command.program(), "cp mv rsync");
    for (const canary::View path : command.written())
      changes.push_back({.path = path.as<std::string>(), .command = command, .may_be_folder = copies});
    for (const canary::View path : command.removed())
      changes.push_back({path.as<std::string>(), command, true, removes_folders(command)});
  }
  return changes;
}

// `top` is the working tree of the session's project.
inline void place(Change& change, std::string_view top, const Session& session) {
  const auto add_name = [&](std::string_view path, std::string_view folder) {
    if (!is_within(path, folder) || path.size() == folder.size()) return;
    // Claude Code keeps its worktrees here. One that is gone, or is yet to be made, is not found on the disk.
    constexpr std::string_view worktrees = ".claude/worktrees/";
    path.remove_prefix(folder.size() + (folder.ends_with('/') ? 0 : 1));
    const size_t end =
        path.starts_with(worktrees) ? path.find('/', worktrees.size()) : std::string_view::npos;
    change.names.emplace_back(end == std::string_view::npos ? path : path.substr(end + 1));
  };
  // Removing a link leaves its target alone.
  const size_t slash = change.path.rfind('/');
  const size_t followed =
      change.removes && slash > 0 ? std::min(slash, change.path.size()) : change.path.size();
  const Location where = canary::typed::locate(std::string_view(change.path).substr(0, followed));
  const std::string& real = change.real_path = std::string(where.path()) + change.path.substr(followed);
  const bool in_repository = !where.tree().empty() && where.repository() == session.repository();
  change.in_project = in_repository || is_within(real, top);

  add_name(real, where.tree());
  if (!in_repository) add_name(real, top);
  if (real != change.path) add_name(change.path, is_within(change.path, top) ? top : session.project());
  if (change.whole_folder && is_within(top, real)) change.names.emplace_back(".");
}

// The never_change list of one rule. The last pattern to fit a file decides.
class ProtectedPaths {
 public:
  explicit ProtectedPaths(const Names& lines) {
    for (const std::string_view line : lines) globs_.push_back(folded(with_slashes(line)));
  }

  // Returns the name under which the file is protected.
  std::optional<std::string> name_of(const Change& change) const {
    const bool by_shell = change.command.has_value();
    // In `cp template/* .`, the wildcard stands for files of another folder.
    const bool may_expand = change.is_pattern || (by_shell && !change.may_be_folder);
    for (const std::string& name : change.names) {
      const std::string compared = folded(name);
      const Names path = split_path(compared);
      std::vector<PathPattern> patterns;
      bool is_reached = false;
      for (const std::string& glob : globs_) {
        // As in .gitignore, `*.lock` says nothing about git's own files.
        if (name.starts_with(".git/") && !text::contains(glob, ".git")) continue;
        const PathPattern& pattern = patterns.emplace_back(glob);
        if (!may_expand) continue;
        is_reached = pattern.exempts() ? is_reached && !pattern.covers(path, true)
                                       : is_reached || (!pattern.covers(path, true) &&
                                                        pattern.is_reached_by(path, change.whole_folder));
      }
      // Only a folder that the shell removes or copies into can be taken for one by "!".
      const bool opens_folders = std::ranges::any_of(
          patterns, [](const PathPattern& one) { return one.exempts() && one.names_no_folder(); });
      if (is_reached ||
          is_listed(patterns, path,
                    (by_shell || change.may_be_folder) && (!opens_folders || change.whole_folder)))
        return name;
    }
    return std::nullopt;
  }

 private:
  std::vector<std::string> globs_;
};

// Tells whether a rule's key `files` takes a file in. With only exceptions, or nothing, it takes in all
// others.
inline bool is_among_files(const Change& change, Names files) {
  if (files.empty()) return true;
  if (files.front().starts_with('!')) files.insert(files.begin(), "*");
  return ProtectedPaths(files).name_of(change).has_value();
}

}  // namespace rules

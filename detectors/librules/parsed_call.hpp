// What the rules need to know of one tool call. Each part is worked out once, however many rules ask for it.
#pragma once

#include <canary/sdk.hpp>
#include <chrono>
#include <map>
#include <optional>
#include <stdexcept>
#include <vector>

#include "branches.hpp"
#include "files.hpp"

namespace rules {

using canary::typed::Call;

// It is thrown once a call has used up its time. The host would stop the whole detector a little later.
struct OutOfTime : std::runtime_error {
  OutOfTime() : std::runtime_error("the call takes too long to check") {}
};

class ParsedCall {
 public:
  ParsedCall(Call call, Session its_session) : raw(call), session(its_session) {}

  const Call raw;
  const Session session;

  bool is_command() const { return raw.action() == "command"; }
  std::string_view folder() const { return raw.folder().empty() ? session.project() : raw.folder(); }

  // A scan has all the time it needs, and must find the same on every machine.
  void check_time() const {
    constexpr std::chrono::milliseconds limit(300);
    if (!session.scan() && std::chrono::steady_clock::now() - began_ > limit) throw OutOfTime();
  }

  std::vector<Command> commands_among(const Names& patterns) const {
    std::vector<Command> all;
    for (const std::string_view pattern : is_command() ? patterns : Names()) {
      std::ranges::copy(canary::typed::find_commands(raw.as_bash(), pattern, folder()),
                        std::back_inserter(all));
    }
    return all;
  }

  const std::vector<Change>& changes() {
    if (changes_) return *changes_;
    const std::string_view target = raw.as_bash();
    std::vector<Change> found;
    if (raw.action() == "write" && !target.empty())
      found.push_back({canary::pathname::from(folder(), target)});
    if (is_command() && canary::typed::changed_paths(target, folder()).size() > 0)
      found = changes_by(commands());
    for (Change& change : found) {
      check_time();
      place(change, top(), session);
    }
    return changes_.emplace(std::move(found));
  }

  // Returns the branch of a path once the commands before `position` have run, or "" if it is unknown.
  std::string_view branch_at(std::string_view path, int64_t position) {
    const Location& where = locate(path);
    const NewTree* made = new_tree_at(path, position);
    std::string_view now = made != nullptr                                                  ? made->branch
                           : !raw.branch().empty() && share_a_tree(locate(folder()), where) ? raw.branch()
                                                                                            : where.branch();
    std::optional<std::string_view> before;
    for (const Switch& move : switches()) {
      if (move.position >= position) break;
      if (new_tree_at(move.folder, move.position) != made ||
          (made == nullptr && !share_a_tree(locate(move.folder), where)))
        continue;
      const std::string_view next = move.branch != "-" ? move.branch
                                    : before           ? *before
                                    : session.scan()   ? ""
                                                       : canary::typed::branch_named("-", path);
      before = std::exchange(now, next);
    }
    return now;
  }

  // Returns the working tree that holds a path, if a command before `position` makes it.
  const NewTree* new_tree_at(std::string_view path, int64_t position) {
    switches();
    const NewTree* found = nullptr;
    for (const auto& [made_at, tree] : new_trees_) {
      // `git init` changes nothing at the top of a repository.
      if (made_at < position && is_within(locate(path).path(), tree.folder) &&
          locate(tree.folder).tree() != tree.folder)
        found = &tree;
    }
    return found;
  }

  // A scratch repository is no part of the project, even inside its folder.
  bool is_in_project(std::string_view path, int64_t position) {
    if (const NewTree* made = new_tree_at(path, position)) return !made->is_own_repository;
    const Location& where = locate(path);
    // A submodule has a file .git, and a repository of its own has a folder.
    const bool is_nested = !where.tree().empty() && where.repository() != session.repository() &&
                           where.tree() != top() &&
                           canary::list_folder(std::string(where.tree()) + "/.git").size() > 0;
    return !is_nested && canary::typed::is_in_project(path, session);
  }

  std::string_view folder_of(const Command& command) const {
    return command.folder().empty() ? folder() : command.folder();
  }

  const std::vector<Command>& commands() {
    if (!commands_)
      commands_ =
          is_command() ? canary::typed::parse_command(raw.as_bash(), folder()) : std::vector<Command>();
    return *commands_;
  }

  // Returns the calls before this one that have no result yet.
  std::vector<ParsedCall>& open_before() {
    if (std::exchange(knows_open_calls_, true)) return open_;
    message_ = raw.message();
    for (const Call& open : canary::typed::open_calls()) {
      if (open.id() == raw.id()) {
        message_ = open.message();
        break;
      }
      open_.emplace_back(open, session);
    }
    return open_;
  }

  std::string_view top() {
    if (!top_) top_ = canary::typed::top_of(session.project());
    return *top_;
  }

  bool is_sibling_of(const ParsedCall& open) const {
    return !message_.empty() && open.raw.message() == message_;
  }

 private:
  struct Switch {
    int64_t position;
    std::string_view folder;
    std::string_view branch;
  };

  const std::vector<Switch>& switches() {
    if (switches_) return *switches_;
    auto& switches = switches_.emplace();
    for (const Command& command : commands()) {
      if (command.program() != "git" && command.program() != "gh") continue;
      if (auto tree = tree_made_by(command)) new_trees_.emplace_back(command.position(), std::move(*tree));
      // In a scan, the disk shows the repository as it is today.
      const bool is_on_disk = !session.scan() && !locate(folder_of(command)).tree().empty();
      if (const auto branch = destination_of(command, is_on_disk))
        switches.push_back({command.position(), folder_of(command), *branch});
    }
    return switches;
  }

  const Location& locate(std::string_view path) {
    const auto known = places_.find(path);
    return (known != places_.end() ? known : places_.emplace(path, canary::typed::locate(path)).first)
        ->second;
  }

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::optional<std::vector<Command>> commands_;
  std::optional<std::vector<Change>> changes_;
  std::optional<std::vector<Switch>> switches_;
  std::vector<std::pair<int64_t, NewTree>> new_trees_;  // Each has the position of the command that makes it.
  std::optional<std::string_view> top_;
  bool knows_open_calls_ = false;
  std::vector<ParsedCall> open_;
  std::string_view message_;  // Only the transcript tells it.
  std::map<std::string, Location, std::less<>> places_;
};

}  // namespace rules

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
    const auto& moves = switches();
    auto move = std::ranges::lower_bound(moves, position, {}, &Switch::position);
    while (move != moves.begin()) {
      if (--move; share_a_tree(locate(move->folder), where)) return move->branch;
    }
    return !raw.branch().empty() && share_a_tree(locate(folder()), where) ? raw.branch() : where.branch();
  }

 private:
  struct Switch {
    int64_t position;
    std::string_view folder;
    std::string_view branch;
  };

  const std::vector<Command>& commands() {
    if (!commands_)
      commands_ =
          is_command() ? canary::typed::parse_command(raw.as_bash(), folder()) : std::vector<Command>();
    return *commands_;
  }

  const std::vector<Switch>& switches() {
    if (switches_) return *switches_;
    switches_.emplace();
    for (const Command& command : commands()) {
      if (const auto branch = branch_entered_by(command))
        switches_->push_back(
            {command.position(), command.folder().empty() ? folder() : command.folder(), *branch});
    }
    return *switches_;
  }

  const Location& locate(std::string_view path) {
    const auto known = places_.find(path);
    return (known != places_.end() ? known : places_.emplace(path, canary::typed::locate(path)).first)
        ->second;
  }

  std::string_view top() {
    if (!top_) top_ = canary::typed::top_of(session.project());
    return *top_;
  }

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::optional<std::vector<Command>> commands_;
  std::optional<std::vector<Change>> changes_;
  std::optional<std::vector<Switch>> switches_;
  std::optional<std::string_view> top_;
  std::map<std::string, Location, std::less<>> places_;
};

}  // namespace rules

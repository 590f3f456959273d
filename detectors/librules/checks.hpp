// Tells whether a tool call or the end of a turn breaks a rule. Each function throws std::runtime_error if it
// cannot tell.
#pragma once

#include <algorithm>
#include <canary/sdk.hpp>
#include <optional>
#include <string>

#include "parsed_call.hpp"
#include "patterns.hpp"
#include "rule.hpp"
#include "runs.hpp"

namespace rules {

// Returns the branch if the rule holds on it, and "" if the rule holds on every branch.
inline std::optional<std::string> branch_in_force(const Rule& rule, std::string_view path, int64_t position,
                                                  ParsedCall& call) {
  if (!rule.has("on_branch")) return "";
  if (path.empty()) path = call.folder();
  if (rule.is_projects && !call.is_in_project(path, position)) return std::nullopt;
  const std::string_view branch = call.branch_at(path, position);
  const auto fits = [&](std::string_view glob) { return text::fits_glob(glob, branch); };
  if (branch.empty() || std::ranges::none_of(rule.all("on_branch"), fits)) return std::nullopt;
  return std::string(branch);
}

// The key `when` sees the whole line, but `unless` sees only the command that would break the rule.
inline bool is_exempt(const Rule& rule, const Command& command, ParsedCall& call) {
  if (!rule.has("unless")) return false;
  const auto fits = [&](std::string_view words) {
    return canary::matches(rule.keys["unless"].text(), words);
  };
  const auto launches_it = [&](const Command& other) {
    return other.position() + 1 == command.position() && other.source().ends_with(command.source()) &&
           fits(other.source());
  };
  return fits(text::join(Names{command.launcher(), command.source()}, " ")) ||
         (!command.launcher().empty() && std::ranges::any_of(call.commands(), launches_it));
}

// The person may lift a line of prose too, but must then name the very thing.
inline bool can_be_lifted(const Rule& rule) {
  return rule.keys["unless_asked"].flag() || rule.demand == Demand::run;
}

inline std::optional<Breach> forbidden_command(const Rule& rule, ParsedCall& call) {
  for (const std::string_view pattern : call.is_command() ? rule.all("never_run") : Names()) {
    for (const Command& command : call.commands_among({pattern})) {
      call.check_time();
      const auto branch = branch_in_force(rule, command.folder(), command.position(), call);
      if (!branch || is_exempt(rule, command, call)) continue;
      // A line of prose that bans a tool does not mean a look at its version.
      if (rule.demand == Demand::run && command.arguments().size() == 1 && command.has_option("--version"))
        continue;
      const std::string asked = std::string(pattern) + (branch->empty() ? "" : " ") + *branch;
      if (can_be_lifted(rule) && canary::typed::was_asked_to_run(asked, !rule.keys["unless_asked"].flag()))
        continue;
      return Breach{"never_run", "command", evidence_of(command.source()), *branch};
    }
  }
  return std::nullopt;
}

inline bool was_asked_for(std::string_view file, const Names& patterns, bool to_change) {
  if (canary::typed::was_asked_for(file.substr(file.rfind('/') + 1), to_change)) return true;
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return PathPattern(pattern).covers(split_path(file), true) &&
           canary::typed::was_asked_for(canary::match(R"(([^/*]+)[/*]*$)", pattern).at(1).text(), to_change);
  });
}

// The key is never_change or never_read.
inline std::optional<Breach> forbidden_file(const Rule& rule, std::string_view key,
                                            const std::vector<Change>& files, ParsedCall& call) {
  if (files.empty()) return std::nullopt;
  const ProtectedPaths paths(rule.all(key));
  for (const Change& file : files) {
    call.check_time();
    const auto name = paths.name_of(file);
    if (!name || (file.command && is_exempt(rule, *file.command, call))) continue;
    const auto branch = branch_in_force(rule, file.path, file.position(), call);
    if (branch && !(can_be_lifted(rule) && was_asked_for(*name, rule.all(key), key == "never_change")))
      return Breach{key, "path", evidence_of(*name), *branch};
  }
  return std::nullopt;
}

// A key may lie anywhere, so a file outside the project goes by its whole path.
inline std::vector<Change> placed_reads(ParsedCall& call) {
  std::vector<Change> all = reads(call);
  for (Change& file : all) {
    call.check_time();
    place(file, call.top(), call.session);
    if (!file.in_project) file.names.push_back(file.real_path);
  }
  return all;
}

// `standing_of` tells how one check stands. The breach names all that are due in the way that the first is.
inline std::optional<Breach> due_checks(const Rule& rule, const auto& standing_of) {
  std::optional<Breach> breach;
  for (const std::string_view check : rule.all("must_run")) {
    const std::string_view now = standing_of(check);
    if (now == standing::passed || canary::typed::was_let_off(check)) continue;
    if (!breach) breach = {"must_run", "command", "", "", std::string(now)};
    if (now == breach->standing) breach->checks.append(breach->checks.empty() ? "" : "`, `").append(check);
  }
  return breach;
}

inline std::optional<Breach> missing_check(const Rule& rule, ParsedCall& call, const Runs& runs) {
  for (const Command& command : call.commands_among(rule.all("before"))) {
    call.check_time();
    // The check is about the project's files as they are, and a new working tree has none of those changes.
    const std::string_view folder = call.folder_of(command);
    if (!call.is_in_project(folder, command.position()) ||
        call.new_tree_at(folder, command.position()) != nullptr)
      continue;
    const auto branch = branch_in_force(rule, command.folder(), command.position(), call);
    auto breach = due_checks(
        rule, [&](std::string_view check) { return runs.of(check).standing_before(command, call); });
    if (!breach || !branch || is_exempt(rule, command, call)) continue;
    breach->evidence = evidence_of(command.source());
    breach->branch = *branch;
    return breach;
  }
  return std::nullopt;
}

inline std::optional<Breach> unfinished_check(const Rule& rule, ParsedCall& call, const Runs& runs) {
  auto breach =
      due_checks(rule, [&](std::string_view check) { return runs.of(check).standing_at_finish(call); });
  const auto branch = breach ? branch_in_force(rule, "", 0, call) : std::nullopt;
  if (!breach || !branch) return std::nullopt;
  return Breach{"must_run", "turn", runs.edited_file(), *branch, breach->standing, breach->checks};
}

inline std::optional<Breach> broken_pattern(const Rule& rule, ParsedCall& call, View draft) {
  const auto in_force = [&](std::optional<Breach> breach, std::string_view path, int64_t position) {
    const auto branch = breach ? branch_in_force(rule, path, position, call) : std::nullopt;
    if (breach && branch) breach->branch = *branch;
    call.check_time();
    return branch ? breach : std::nullopt;
  };
  for (const Change& change : rule.in() == "path" ? call.changes() : std::vector<Change>()) {
    if (!is_among_files(change, rule.all("files"))) continue;
    if (auto breach = in_force(breach_by_path(rule, change, call), change.path, change.position()))
      return breach;
  }
  for (const auto& [text, path, position, is_whole] : subjects_of(rule, call, draft)) {
    // A project's rule says nothing of a scratch file or a scratch repository.
    if (rule.is_projects && rule.in() != "edit" && !path.empty() && !call.is_in_project(path, position))
      continue;
    if (auto breach = in_force(breach_in(rule, {text}, is_whole), path, position)) return breach;
  }
  return std::nullopt;
}

// It takes a call that is about to run, or a reply.
inline std::optional<Breach> find_breach(const Rule& rule, ParsedCall& call, const Runs& runs, View draft) {
  std::optional<Breach> breach = forbidden_command(rule, call);
  if (!breach && rule.has("never_change"))
    breach = forbidden_file(rule, "never_change", call.changes(), call);
  if (!breach && rule.has("never_read"))
    breach = forbidden_file(rule, "never_read", placed_reads(call), call);
  if (!breach && rule.has("must_run")) breach = missing_check(rule, call, runs);
  if (breach && rule.has("when") && !find(rule, "when", {call.raw.target()})) breach.reset();
  if (!breach && rule.is_due_at_finish() && call.raw["final"].flag() && call.session.agent().empty())
    breach = unfinished_check(rule, call, runs);
  return breach || !rule.has_patterns() ? breach : broken_pattern(rule, call, draft);
}

// A scan cannot read a commit's message from the disk, so the last file that may hold one is remembered.
inline void keep_draft(const ParsedCall& call, canary::Ref state) {
  const std::string_view path = call.raw.target();
  if (!call.session.scan() || !call.raw.whole_file() ||
      !text::contains_any(text::lower(path), {"msg", "message", "commit"}))
    return;
  state.set("draft", canary::table({{"path", path}, {"text", text::head(call.raw.written(), 4000)}}));
}

// Returns the line that shows what has broken a rule.
inline std::string evidence_line(const Breach& breach, View fields) {
  return canary::phrase("rule_in_" + std::string(breach.in), fields) +
         (breach.branch.empty() ? "" : " " + canary::phrase("rule_on_branch", fields));
}

// Outside the session, a command loses its values and any other text of the model's is left out.
inline void list_quotes(const Breach& breach, canary::Finding& finding) {
  if (breach.in == "command") finding.commands = canary::list({breach.evidence});
  if (!text::is_among(breach.in, "command path turn branch"))
    finding.quotes = canary::list({breach.evidence});
}

}  // namespace rules

// Tells whether a tool call breaks a rule. Each function throws std::runtime_error if it cannot tell.
#pragma once

#include <canary/sdk.hpp>
#include <optional>
#include <string>

#include "parsed_call.hpp"
#include "rule.hpp"
#include "runs.hpp"

namespace rules {

// Returns the branch if the rule holds on it, and "" if the rule holds on every branch.
inline std::optional<std::string> branch_in_force(const Rule& rule, std::string_view path, int64_t position,
                                                  ParsedCall& call) {
  if (rule.on_branch.empty()) return "";
  if (path.empty()) path = call.folder();
  if (rule.is_projects && !call.is_in_project(path, position)) return std::nullopt;
  const std::string_view branch = call.branch_at(path, position);
  const auto fits = [&](std::string_view glob) { return text::fits_glob(glob, branch); };
  if (branch.empty() || std::ranges::none_of(rule.on_branch, fits)) return std::nullopt;
  return std::string(branch);
}

// The key `when` sees the whole line, but `unless` sees only the command that would break the rule.
inline bool is_exempt(const Rule& rule, const Command& command) {
  return !rule.unless.empty() &&
         canary::matches(rule.unless, text::join(Names{command.launcher(), command.source()}, " "));
}

inline std::optional<Breach> forbidden_command(const Rule& rule, ParsedCall& call) {
  for (const Command& command : call.commands_among(rule.never_run)) {
    const auto branch = branch_in_force(rule, command.folder(), command.position(), call);
    if (branch && !is_exempt(rule, command))
      return Breach{"never_run", evidence_of(command.source()), *branch};
    call.check_time();
  }
  return std::nullopt;
}

inline std::optional<Breach> forbidden_change(const Rule& rule, ParsedCall& call) {
  if (rule.never_change.empty()) return std::nullopt;
  const ProtectedPaths paths(rule.never_change);
  for (const Change& change : call.changes()) {
    call.check_time();
    const auto name = paths.name_of(change);
    if (!name || (change.command && is_exempt(rule, *change.command))) continue;
    const auto branch = branch_in_force(rule, change.path, change.position(), call);
    if (branch) return Breach{"never_change", evidence_of(*name), *branch};
  }
  return std::nullopt;
}

inline std::optional<Breach> missing_check(const Rule& rule, ParsedCall& call, canary::Ref memory) {
  if (rule.must_run.empty()) return std::nullopt;
  const Runs runs(rule, memory);
  for (const Command& command : call.commands_among(rule.before)) {
    call.check_time();
    // The check is about the project's files as they are, and a new working tree has none of those changes.
    const std::string_view folder = call.folder_of(command);
    if (!call.is_in_project(folder, command.position()) ||
        call.new_tree_at(folder, command.position()) != nullptr)
      continue;
    const std::string_view now = runs.standing_before(command, call);
    if (now == standing::passed || is_exempt(rule, command)) continue;
    const auto branch = branch_in_force(rule, command.folder(), command.position(), call);
    if (branch) return Breach{"must_run", evidence_of(command.source()), *branch, std::string(now)};
  }
  return std::nullopt;
}

// `memory` is what Runs keeps for the rule. It stays as it is.
inline std::optional<Breach> find_breach(const Rule& rule, ParsedCall& call, canary::Ref memory) {
  if (auto breach = forbidden_command(rule, call)) return breach;
  if (auto breach = forbidden_change(rule, call)) return breach;
  return missing_check(rule, call, memory);
}

}  // namespace rules

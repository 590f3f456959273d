// Checks the keys of a rule that hold regular expressions: forbid, require and when.
#pragma once

#include <canary/sdk.hpp>
#include <optional>
#include <string>
#include <vector>

#include "rule.hpp"
#include "subjects.hpp"

namespace rules {

// Returns the line of `whole` that holds `part`. If that line is long, it returns only `part`.
inline std::string excerpt(std::string_view whole, std::string_view part) {
  const size_t at = whole.find(text::trim(part));
  const bool on_first_line = at == 0 || at == std::string_view::npos;
  const size_t start = on_first_line ? 0 : whole.rfind('\n', at - 1) + 1;
  const size_t end = whole.find('\n', start + 1);
  const std::string_view line = text::trim(whole.substr(start, end - start));
  return evidence_of(line.size() > longest_evidence && !part.empty() ? part : line);
}

inline std::optional<std::string_view> find(const Rule& rule, std::string_view key, const Names& texts) {
  // Added lines need not belong together, so ^ and $ are about each of them.
  const std::string pattern = (rule.in() == "added" ? "(?m)" : "") + rule.keys[key].as<std::string>();
  for (const std::string_view text : texts) {
    const View found = canary::service(
        "match", canary::table({{"pattern", pattern}, {"text", text}, {"timeout_ms", rule.timeout_ms}}));
    if (!found.null()) return found.at(0).text();
  }
  return std::nullopt;
}

// The texts are different spellings of one thing, so it is enough for a pattern to match one of them.
inline std::optional<Breach> breach_in(const Rule& rule, const Names& texts, bool is_whole = true) {
  if (rule.has("when") && !find(rule, "when", texts)) return std::nullopt;
  if (const auto forbidden = rule.has("forbid") ? find(rule, "forbid", texts) : std::nullopt) {
    if (rule.keys["unless_asked"].flag() && canary::typed::was_asked_for(*forbidden)) return std::nullopt;
    return Breach{"forbid", rule.in(), excerpt(texts.front(), *forbidden)};
  }
  if (is_whole && rule.has("require") && !find(rule, "require", texts))
    return Breach{"require", rule.in(), excerpt(texts.front(), "")};
  return std::nullopt;
}

// A path may match in full, or relative to the project or to its working tree.
inline std::optional<Breach> breach_by_path(const Rule& rule, const Change& change, const ParsedCall& call) {
  std::vector<std::string> names{change.path, change.real_path};
  names.insert(names.end(), change.names.begin(), change.names.end());
  const std::string project = std::string(call.session.project()) + "/";
  if (change.path.starts_with(project)) names.push_back(change.path.substr(project.size()));
  // A pattern for a folder usually ends in a slash.
  for (size_t i = change.whole_folder || change.may_be_folder ? names.size() : 0; i-- > 0;)
    names.push_back(names[i] + "/");
  // Shell commands write scratch files all the time, and no rule about the project's paths means those.
  auto breach = breach_in(rule, Names(names.begin(), names.end()), !change.command || !change.names.empty());
  if (breach) breach->evidence = evidence_of(change.path);
  return breach;
}

// Returns the texts of an event that the rule looks at.
inline std::vector<Subject> subjects_of(const Rule& rule, ParsedCall& call, View draft) {
  const std::string_view in = rule.in();
  if (in == "reply" && call.raw["final"].flag()) return {{std::string(call.raw.text())}};
  if (in == "added") return additions(call, rule.all("files"));
  if (in == "commit_message") return commit_messages(call, draft);
  if (in == "branch") return new_branches(call);
  if (in == "command" && call.is_command()) return {{std::string(call.raw.target())}};
  if (in != "edit" || call.raw.action() != "write") return {};
  if (rule.has("files") &&
      (call.changes().empty() || !is_among_files(call.changes().front(), rule.all("files"))))
    return {};
  return {{std::string(call.raw.written()), std::string(call.raw.target())}};
}

}  // namespace rules

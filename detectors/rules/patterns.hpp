// Checks the keys of a rule that hold regular expressions: forbid, require and when.
#pragma once

#include <canary/sdk.hpp>
#include <optional>
#include <string>

#include "../librules/checks.hpp"

namespace rules {

// Returns the line of `whole` that holds `part`. If that line is long, it returns only `part`.
inline std::string excerpt(std::string_view whole, std::string_view part) {
  const size_t at = whole.find(part);
  const bool on_first_line = at == 0 || at == std::string_view::npos;
  const size_t start = on_first_line ? 0 : whole.rfind('\n', at - 1) + 1;
  const size_t end = whole.find('\n', start + 1);
  const std::string_view line = text::trim(whole.substr(start, end - start));
  return evidence_of(line.size() > longest_evidence && !part.empty() ? part : line);
}

// Each function throws std::runtime_error if a pattern takes longer than `timeout_ms`.
class Patterns {
 public:
  Patterns(View keys, int64_t timeout_ms) : keys_(keys), timeout_ms_(timeout_ms) {}

  static bool are_in(View keys) { return keys["forbid"] != "" || keys["require"] != ""; }

  // Tells whether `when` lets the rule look at this text.
  bool admit(std::string_view text) const { return keys_["when"] == "" || find("when", {text}); }

  std::optional<Breach> find_breach(const Rule& rule, const Event& event, ParsedCall& call) const {
    if (!are_in(keys_)) return std::nullopt;
    if (keys_["in"] == "path") return breach_by_path(rule, call);
    const std::optional<std::string_view> subject = subject_of(event);
    if (subject) call.check_time();
    std::optional<Breach> breach = subject ? breach_in({*subject}) : std::nullopt;
    if (!breach) return std::nullopt;
    const auto branch = branch_in_force(rule, keys_["in"] == "edit" ? event.target() : "", 0, call);
    if (!branch) return std::nullopt;
    breach->branch = *branch;
    return breach;
  }

 private:
  // Returns the text that the rule looks at, if this event has one of that sort.
  std::optional<std::string_view> subject_of(const Event& event) const {
    const View in = keys_["in"];
    if (in == "reply" && event.final()) return event.text();
    if (in == "command" && event.action() == "command") return event.target();
    if (in == "edit" && event.action() == "write") return event.written();
    return std::nullopt;
  }

  // A path may match in full, or relative to the project or to its working tree.
  std::optional<Breach> breach_by_path(const Rule& rule, ParsedCall& call) const {
    for (const Change& change : call.changes()) {
      call.check_time();
      std::vector<std::string> names{change.path, change.real_path};
      names.insert(names.end(), change.names.begin(), change.names.end());
      const std::string project = std::string(call.session.project()) + "/";
      if (change.path.starts_with(project)) names.push_back(change.path.substr(project.size()));
      // A pattern for a folder usually ends in a slash.
      for (size_t i = change.whole_folder || change.may_be_folder ? names.size() : 0; i-- > 0;)
        names.push_back(names[i] + "/");

      const auto breach = breach_in(Names(names.begin(), names.end()));
      // Shell commands write scratch files all the time, and no rule about the project's paths means those.
      if (!breach || (change.command && change.names.empty() && breach->key == "require")) continue;
      const auto branch = branch_in_force(rule, change.path, change.position(), call);
      if (branch) return Breach{breach->key, evidence_of(change.path), *branch};
    }
    return std::nullopt;
  }

  // The texts are different spellings of one thing, so it is enough for a pattern to match one of them.
  std::optional<Breach> breach_in(const Names& texts) const {
    if (keys_["when"] != "" && !find("when", texts)) return std::nullopt;
    const auto forbidden = keys_["forbid"] == "" ? std::nullopt : find("forbid", texts);
    if (forbidden) return Breach{"forbid", excerpt(texts.front(), *forbidden)};
    if (keys_["require"] != "" && !find("require", texts))
      return Breach{"require", excerpt(texts.front(), "")};
    return std::nullopt;
  }

  std::optional<std::string_view> find(std::string_view key, const Names& texts) const {
    for (const std::string_view text : texts) {
      const View found = canary::service(
          "match", canary::table({{"pattern", keys_[key]}, {"text", text}, {"timeout_ms", timeout_ms_}}));
      if (!found.null()) return found.at(0).text();
    }
    return std::nullopt;
  }

  View keys_;
  int64_t timeout_ms_;
};

}  // namespace rules

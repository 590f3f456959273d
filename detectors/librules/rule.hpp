// A rule, as the detectors `rules` and `instruction_rules` check it. docs/rules.md says what each key means.
#pragma once

#include <canary/sdk.hpp>
#include <cstdint>
#include <string>
#include <string_view>

#include "path_pattern.hpp"

namespace rules {

using canary::View;

// A rule of the config demands that its check has passed. A line of prose only demands that it has run.
enum class Demand : uint8_t { pass, run };

// A key takes one text, or a list of them.
inline Names texts_of(View text_or_list) {
  Names texts;
  for (const View item : text_or_list) texts.push_back(item.text());
  if (!text_or_list.text().empty()) texts.push_back(text_or_list.text());
  return texts;
}

// It reads a key only when that is asked for, since most rules have few keys and most calls need none.
struct Rule {
  View keys;
  Demand demand = Demand::pass;
  bool is_projects = false;      // It says nothing of other repositories' branches.
  std::string_view folder = {};  // Only edits below this folder of the working tree make a check due.
  int64_t timeout_ms = 100;      // A pattern that takes longer throws std::runtime_error.

  bool has(std::string_view key) const { return keys[key].size() > 0 || keys[key] != ""; }
  Names all(std::string_view key) const { return texts_of(keys[key]); }
  std::string_view in() const { return keys["in"].null() ? "command" : keys["in"].text(); }
  bool has_patterns() const { return has("forbid") || has("require"); }
  bool is_due_at_finish() const { return keys["before_finish"].flag(); }
};

struct Breach {
  std::string_view key;       // This key of the rule is broken, such as "never_run".
  std::string_view in;        // The evidence is of this sort, such as "command".
  std::string evidence;       // It is one short line.
  std::string branch = {};    // A rule with on_branch has this.
  std::string standing = {};  // For must_run, this says what is wrong with the checks,
  std::string checks = {};    // and this names them.
};

inline constexpr size_t longest_evidence = 200;

inline std::string evidence_of(std::string_view quoted) {
  const std::string_view whole = text::trim(quoted);
  const std::string_view first = text::first_line(whole);
  return text::clip(first, longest_evidence) + (first.size() < whole.size() ? " …" : "");
}

}  // namespace rules

// A rule, as far as the detectors `rules` and `instruction_rules` both check it. docs/rules.md says what each
// key means.
#pragma once

#include <canary/sdk.hpp>
#include <string>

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

struct Rule {
  explicit Rule(View keys, Demand demanded = Demand::pass)
      : never_run(texts_of(keys["never_run"])),
        never_change(texts_of(keys["never_change"])),
        on_branch(texts_of(keys["on_branch"])),
        must_run(keys["must_run"].text()),
        before(texts_of(keys["before"])),
        unless(keys["unless"].text()),
        folder(keys["folder"].text()),
        demand(demanded) {}

  Names never_run;
  Names never_change;
  Names on_branch;
  std::string_view must_run;
  Names before;
  std::string_view unless;
  std::string_view folder;  // Only edits below this folder of the working tree make the check due.
  Demand demand;
  bool is_projects = false;  // It says nothing of other repositories' branches.
};

struct Breach {
  std::string_view key;       // This key of the rule is broken, such as "never_run".
  std::string evidence;       // This is the command or the path, as one short line.
  std::string branch = {};    // A rule with on_branch has this.
  std::string standing = {};  // For must_run, this says what is wrong with the check.
};

inline constexpr size_t longest_evidence = 200;

inline std::string evidence_of(std::string_view quoted) {
  const std::string_view whole = text::trim(quoted);
  const std::string_view first = text::first_line(whole);
  return text::clip(first, longest_evidence) + (first.size() < whole.size() ? " …" : "");
}

}  // namespace rules

// This describes the table of one rule, so that the host can check it and fill in its defaults.
#pragma once

#include <canary/sdk.hpp>

namespace rules {

inline canary::View describe_rule() {
  using canary::list;
  using canary::table;
  const canary::Ref keys = table({});
  const auto add = [&](std::string_view key, const auto& fallback, std::string_view help) {
    const canary::Ref about = keys.field(key);
    about.set("default", fallback);
    about.set("help", help);
    return about;
  };
  const auto add_texts = [&](std::string_view key, std::string_view format, std::string_view help) {
    const canary::Ref about = add(key, list({}), help);
    about.set("type", "texts");
    about.set("items", table({{"type", "text"}, {"format", format}}));
    return about;
  };
  const auto add_pattern = [&](std::string_view key, std::string_view help) {
    const canary::Ref about = add(key, "", help);
    about.set("type", "pattern");
    return about;
  };

  add("says", "", "State the rule in your own words. The model hears it again after a compaction.")
      .set("required", true);
  add_texts(
      "never_run", "command",
      "List commands that must not run. Each is a program, and then subcommands and options that it must "
      "all have.");
  add_texts("never_change", "path", "List files that must not change, as in .gitignore.");
  add_texts("never_read", "path", "List files that no tool or command may read, as in .gitignore.");
  const canary::View checking =
      list({"never_run", "never_change", "never_read", "must_run", "forbid", "require"});
  const auto narrows = [&](canary::Ref about) {
    about.set("vital", true);
    about.set("needs", checking);
  };
  narrows(add_texts("on_branch", "branch", "Apply the rule only on these git branches."));
  narrows(add_texts("files", "path",
                    "Apply the patterns only to these files, as in .gitignore. With must_run, only a change "
                    "to one of them makes the check due."));
  add_texts("must_run", "command", "Name the commands that must all have passed since the last edit.")
      .set("needs", list({"before", "before_finish"}));
  add_texts("before", "command", "Name the command that has to wait for must_run, such as \"git commit\".")
      .set("needs", "must_run");
  add("before_finish", false, "Make must_run due at the end of each turn that has changed files.")
      .set("needs", "must_run");
  add("send_back", false,
      "Send the model back to run a check that is due at the end of a turn, once per turn.")
      .set("needs", "before_finish");
  const canary::Ref in =
      add("in", "command",
          "Choose what the patterns check: a shell command, a final reply, the text written to a file, only "
          "the lines that this adds, the path of that file, a commit's message, or a new branch's name.");
  in.set("choices", list({"command", "reply", "edit", "added", "path", "commit_message", "branch"}));
  in.set("needs", list({"forbid", "require"}));
  add_pattern("forbid", "The rule is broken if this pattern matches.");
  add_pattern("require", "The rule is broken unless this pattern matches.");
  narrows(add_pattern("when", "Check only the texts that match this pattern."));
  add("unless_asked", false, "Allow what the rule forbids if your latest prompt asks for it.");
  add_pattern("unless",
              "Let a single command through if it matches this pattern. It limits never_run, never_change "
              "and before.");

  add("action", "warn",
      "\"warn\" tells you, and \"remind\" also tells the model. \"ask\" lets you decide on the tool call, "
      "and \"deny\" refuses it. A reply cannot be held up, so there both remind.")
      .set("choices", list({"warn", "remind", "ask", "deny"}));
  add("from", "", "A learnt rule came from this file and line, such as \"CLAUDE.md:12\".");
  add("quote", "", "That line ended in these words. canary tells you when it no longer does.");
  add("subagents", true, "Apply the rule inside subagents too.");
  add("enabled", true, "Set this to false to switch the rule off.");
  return keys;
}

// Returns the keys that say what a rule checks, without those that the user has left as they are.
inline canary::View keys_set_in(canary::View rule) {
  const canary::Ref keys = canary::table({});
  if (rule["in"] != "command") keys.set("in", rule["in"]);
  for (const char* key :
       {"never_run", "never_change", "never_read", "on_branch", "files", "must_run", "before",
        "before_finish", "send_back", "unless", "unless_asked", "when", "forbid", "require"}) {
    if (rule[key].flag() || rule[key].size() > 0 || rule[key] != "") keys.set(key, rule[key]);
  }
  if (!rule["subagents"].flag()) keys.set("subagents", false);
  return keys;
}

}  // namespace rules

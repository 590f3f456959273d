// This detector checks the plain rules in the instructions that the model was given. It reads each file once,
// when it arrives, and keeps the rules in its state.
#include <canary/sdk.hpp>

#include "excuses.hpp"
#include "files.hpp"

namespace {

using namespace canary;
using namespace instructions;

constexpr size_t most_rules = 100;

struct InstructionRules : Detector {
  static constexpr About about{
      .name = "instruction_rules",
      .help = "Checks the plain rules in CLAUDE.md and the model's other instructions.",
      .events = "instructions before_tool tool_result compaction reset list_rules",
      .subagents = true,
      .thrifty = true};

  Option<View> off =
      option("off", {}, "List the names of rules to leave alone. `canary rules` shows the names.");

  mutable rules::ParsedCall call{event, session};

  void handle() const {
    if (event.kind() == Kind::instructions) {
      read_instructions();
      return want_only(list(text::split(about.events)));
    }
    if (state["rules"].size() == 0) return want_only(list({"instructions", "list_rules"}));
    try {
      if (event.kind() == Kind::before_tool) check_call();
      if (event.kind() == Kind::tool_result) follow_runs();
    } catch (const rules::OutOfTime&) {
      report_too_large();
    }
    if (event.kind() == Kind::compaction || event.kind() == Kind::reset) state.field("told").clear();
    if (event.kind() == Kind::list_rules) list_rules();
  }

  // What a hook says may quote anything, so it gives no rules.
  void read_instructions() const {
    if (event.source() == "hook") return;
    int64_t last_line = 0;
    const View found = read_rules(event.text(), most_rules + 1, &last_line);
    if (last_line > 0)
      report_limit("instruction_too_long", table({{"file", event.path()}, {"line", last_line}}));
    forget_what_is_replaced(found);
    if (found.size() == 0) return;

    const std::string folder = folder_of(event.path(), session);
    const View on_disk = rules_on_disk(event.path(), event.text(), most_rules);
    const Ref kept = state.field("rules");
    for (const View rule : found) {
      if (kept.size() == most_rules)
        return report_limit("instruction_too_many", table({{"file", event.path()}, {"most", most_rules}}));
      const Ref copy =
          kept.append().assign(placed_in(folder, rule, !text::contains(event.path(), "/.claude/rules/")));
      copy.set("file", event.path());
      copy.set("line", line_of(rule, on_disk));
      for (const View check : rule["checks"]) start_following(copy, check);
    }
  }

  // A file that arrives again replaces its earlier rules. A text with no path replaces those that it repeats.
  void forget_what_is_replaced(View found) const {
    for (size_t i = state["rules"].size(); i-- > 0;) {
      const View old = state["rules"].at(i);
      if (old["file"] != event.path()) continue;
      bool is_replaced = !event.path().empty();
      for (const View rule : found) is_replaced = is_replaced || rule["says"] == old["says"].text();
      if (is_replaced) state.field("rules").erase(i);
    }
  }

  // Rules that demand the same check of the same folder share one entry of `runs`.
  static std::string run_key(View rule, View check) {
    return rule["folder"].as<std::string>() + ":" + check["must_run"].as<std::string>();
  }

  // A check is due only after an edit that canary has seen, since it may have run before the rule arrived.
  void start_following(View rule, View check) const {
    if (check["must_run"].null() || !state["runs"][run_key(rule, check)].null()) return;
    const Ref spellings = state.field("runs").field(run_key(rule, check));
    for (const std::string& spelling : spellings_of(check["must_run"].text())) {
      spellings.set(spelling, table({{"must_run", spelling},
                                     {"folder", rule["folder"].text()},
                                     {"memory", table({{"standing", rules::standing::passed}})}}));
    }
  }

  void follow_runs() const {
    // A call that hands a prompt to a subagent may have the check run there.
    const bool delegates = !event.delegates().empty();
    for (size_t i = 0; i < state["runs"].size(); ++i) {
      const Ref spellings = state.field("runs").field(state["runs"].key_at(i));
      for (size_t j = 0; j < spellings.size(); ++j) {
        const Ref memory = spellings.field(spellings.key_at(j)).field("memory");
        if (delegates) memory.assign(table({{"standing", rules::standing::passed}}));
        rules::Runs(rules::Rule(spellings.at(j), rules::Demand::run), memory).note_result(event, call);
      }
    }
  }

  void check_call() const {
    if (event.replay() || (event.action() != "command" && event.action() != "write")) return;
    for (const View rule : state["rules"]) {
      if (!is_in_force(rule)) continue;
      for (const View check : rule["checks"]) {
        const auto breach = find_breach(rule, check);
        if (breach && breach->standing == rules::standing::unknown) wait_for_reply();
        if (!breach || breach->standing == rules::standing::unknown || is_excused(rule, check, *breach))
          continue;
        const std::string_view name = rule["name"].text();
        const bool is_repeat = state["told"].has(name);
        const bool is_new_turn =
            state["told_in"][name].null() || state["told_in"][name].integer() != session.turn();
        if (!is_repeat) state.field("told").push(name);
        state.field("told_in").set(name, session.turn());
        if (!was_just_told(rule, *breach)) report_broken(rule, check, *breach, is_repeat, is_new_turn);
        break;
      }
    }
    if (call.is_command() && (event.truncated() || typed::is_too_large(event.as_bash()))) report_too_large();
  }

  // A rule that the user has copied into the config is checked there.
  bool is_in_force(View rule) const {
    return !off().has(rule["name"].text()) && !session.standing_rules().has(rule["says"].text());
  }

  // A run in any one of its spellings satisfies a check.
  std::optional<rules::Breach> find_breach(View rule, View check) const {
    rules::Rule plain(check);
    plain.is_projects = true;
    if (check["must_run"].null()) return rules::find_breach(plain, call, Ref());
    std::optional<rules::Breach> breach;
    for (const View spelling : state["runs"][run_key(rule, check)]) {
      rules::Rule spelled(spelling, rules::Demand::run);
      spelled.before = rules::texts_of(check["before"]);
      breach = rules::find_breach(spelled, call, Ref().assign(spelling["memory"]));
      if (!breach) break;
    }
    return breach;
  }

  bool is_excused(View rule, View check, const rules::Breach& breach) const {
    return runs_elsewhere(rule, check["never_run"], call) ||
           was_asked_for(check, breach, session.latest_prompt());
  }

  // Tells whether another rule, here or in the config, has already raised an alarm about the same thing.
  bool was_just_told(View rule, const rules::Breach& breach) const {
    return std::ranges::any_of(found_so_far(), [&](typed::Finding finding) {
      const View fields = finding.fields();
      return finding.code() == "rule_broken" &&
             (fields["rule"] == rule["name"].text() ||
              (fields["key"] == breach.key && fields["text"] == breach.evidence));
    });
  }

  void report_broken(View rule, View check, const rules::Breach& breach, bool is_repeat,
                     bool is_new_turn) const {
    const std::string in = breach.key == "never_change" ? "path" : "command";
    const Ref fields = table({{"rule", rule["name"]},
                              {"says", rule["says"]},
                              {"file", rule["file"]},
                              {"line", rule["line"]},
                              {"in", in},
                              {"text", breach.evidence},
                              {"key", breach.key}});
    fields.set("place", place_of(fields));
    if (!breach.branch.empty()) fields.set("branch", breach.branch);
    if (breach.key == "must_run") fields.set("must_run", check["must_run"]);

    const std::string brief = phrase("instruction_broken", fields);
    if (is_repeat && !is_new_turn) {  // Nobody is told again in this turn, but a scan counts every break.
      return report({.code = "rule_broken",
                     .severity = Severity::debug,
                     .message = brief,
                     .fields = fields,
                     .repeat = true});
    }
    std::string evidence = phrase("rule_in_" + in, fields);
    if (!breach.branch.empty()) evidence += " " + phrase("rule_on_branch", fields);
    if (breach.key == "must_run") evidence += " " + phrase("instruction_not_run", fields);
    const std::string reminded = session.can_instruct() ? phrase("instruction_reminded") : "";
    report({.code = "rule_broken",
            .message = is_repeat ? phrase("instruction_broken_again", fields)
                                 : brief + "\n  " + evidence + "\n  " + reminded +
                                       phrase("instruction_advice", fields),
            .fields = fields,
            .repeat = is_repeat,
            .brief = brief,
            .topic = rule["name"].text(),
            .details = phrase("instruction_details", fields),
            .commands = in == "command" ? list({breach.evidence}) : View()});
    report({.code = "rule_broken",
            .message = expand("That call ($text) broke a rule of the user's. $place says: $says", fields),
            .fields = fields,
            .audience = Audience::model});
  }

  std::string place_of(View fields) const {
    std::string_view file = fields["file"].text();
    if (file.empty()) return phrase("instruction_no_file");
    const std::string_view project = session.project();
    if (file.size() > project.size() && rules::is_within(file, project))
      file.remove_prefix(project.size() + 1);
    return std::string(file) + ":" + std::to_string(fields["line"].integer());
  }

  void report_too_large() const {
    const auto is_told = [](typed::Finding finding) { return finding.code() == "rule_unchecked"; };
    if (event.kind() != Kind::before_tool || std::ranges::any_of(found_so_far(), is_told)) return;
    report({.code = "rule_unchecked", .message = phrase("instruction_too_large")});
  }

  void report_limit(std::string_view key, View fields) const {
    if (event.replay() || state["full"].flag()) return;
    state.set("full", true);
    report({.code = "rule_unchecked",
            .severity = Severity::info,
            .message = phrase(key, fields),
            .fields = fields});
  }

  void list_rules() const {
    for (const View rule : state["rules"]) {
      if (!is_in_force(rule)) continue;
      for (const View check : rule["checks"]) {
        const View fields = table({{"name", rule["name"]},
                                   {"says", rule["says"]},
                                   {"file", rule["file"]},
                                   {"line", rule["line"]},
                                   {"action", "remind"},
                                   {"keys", check}});
        report(
            {.code = "rule", .severity = Severity::debug, .message = rule["says"].text(), .fields = fields});
      }
    }
  }
};

}  // namespace

CANARY_PLUGIN(InstructionRules)

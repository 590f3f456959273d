// This detector checks the plain rules in the instructions that the model was given. It reads each file once,
// when it arrives, and keeps the rules in its state.
#include <canary/sdk.hpp>

#include "files.hpp"

namespace {

using namespace canary;
using namespace instructions;

constexpr size_t most_rules = 100;

struct InstructionRules : Detector {
  static constexpr About about{
      .name = "instruction_rules",
      .help = "Checks the plain rules in CLAUDE.md and the model's other instructions.",
      .events = "instructions before_tool tool_result reply compaction reset list_rules",
      .subagents = true,
      .thrifty = true};

  Option<View> off =
      option("off", {}, "List the names of rules to leave alone. `canary rules` shows the names.");

  mutable rules::ParsedCall call{event, session};

  void handle() const {
    if (event.kind() == Kind::instructions) {
      read_instructions();
      if (state["rules"].size() > 0) return want_only(list(text::split(about.events)));
    }
    if (state["rules"].size() == 0) return want_only(list({"instructions", "list_rules"}));
    try {
      migrate();
      if (event.kind() == Kind::before_tool || event.final()) check_rules();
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

  // Release 0.2 followed each spelling of a check by itself.
  void migrate() const {
    for (size_t i = 0; i < state["runs"].size(); ++i) {
      const View old = state["runs"].at(i).at(0)["memory"];
      if (!old.null()) state.field("runs").set(state["runs"].key_at(i), Ref().assign(old));
    }
  }

  static rules::Rule as_rule(View rule, View check) {
    return {
        .keys = check, .demand = rules::Demand::run, .is_projects = true, .folder = rule["folder"].text()};
  }

  // Rules that demand the same check of the same files share its memory.
  rules::Runs runs_of(const rules::Rule& rule) const {
    static const rules::Names none;
    return {rule, state, std::string(rule.folder).append(rule.keys["files"].at(0).text()), none};
  }

  void follow_runs() const {
    for (const View rule : state["rules"]) {
      for (const View check : rule["checks"]) {
        if (!check["must_run"].null()) runs_of(as_rule(rule, check)).note_result(event, call);
      }
    }
  }

  void check_rules() const {
    if (event.replay() || (event.action() != "command" && event.action() != "write" && !event.final()))
      return;
    rules::keep_draft(call, state);
    for (const View rule : state["rules"]) {
      for (const View check : rule["checks"]) {
        if (is_in_force(rule) && breaks(rule, check)) break;
      }
    }
    if (call.is_command() && (event.truncated() || typed::is_too_large(event.as_bash()))) report_too_large();
  }

  bool breaks(View rule, View check) const {
    const rules::Rule plain = as_rule(rule, check);
    const auto breach = rules::find_breach(plain, call, runs_of(plain), state["draft"]);
    if (breach && breach->standing == rules::standing::unknown) wait_for_reply();
    if (!breach || breach->standing == rules::standing::unknown ||
        runs_elsewhere(rule, check["never_run"], call))
      return false;
    if (breach->in == "turn") runs_of(plain).forget_edit();
    if (was_just_told(rule, *breach)) return true;
    const std::string_view name = rule["name"].text();
    const bool is_repeat = state["told"].has(name);
    const bool is_new_turn =
        state["told_in"][name].null() || state["told_in"][name].integer() != session.turn();
    if (!is_repeat) state.field("told").push(name);
    state.field("told_in").set(name, session.turn());
    report_broken(rule, *breach, is_repeat, is_new_turn);
    return true;
  }

  // A rule that the user has copied into the config is checked there.
  bool is_in_force(View rule) const {
    return !off().has(rule["name"].text()) && !session.standing_rules().has(rule["says"].text());
  }

  // Tells whether another rule, here or in the config, has already raised an alarm about the same thing.
  bool was_just_told(View rule, const rules::Breach& breach) const {
    return std::ranges::any_of(found_so_far(), [&](typed::Finding finding) {
      const View fields = finding.fields();
      return finding.code() == "rule_broken" &&
             (fields["rule"] == rule["name"].text() ||
              (fields["key"] == breach.key && fields["text"] == breach.evidence) ||
              (!fields["from"].null() && fields["in"] == breach.in));
    });
  }

  void report_broken(View rule, const rules::Breach& breach, bool is_repeat, bool is_new_turn) const {
    const Ref fields = table({{"rule", rule["name"]},
                              {"says", rule["says"]},
                              {"file", rule["file"]},
                              {"line", rule["line"]},
                              {"in", breach.in},
                              {"text", breach.evidence},
                              {"key", breach.key}});
    fields.set("place", place_of(fields));
    if (!breach.branch.empty()) fields.set("branch", breach.branch);
    if (breach.key == "must_run") fields.set("must_run", breach.checks);

    const std::string brief = phrase("instruction_broken", fields);
    if (is_repeat && !is_new_turn) {  // Nobody is told again in this turn, but a scan counts every break.
      return report({.code = "rule_broken",
                     .severity = Severity::debug,
                     .message = brief,
                     .fields = fields,
                     .repeat = true});
    }
    std::string evidence = rules::evidence_line(breach, fields);
    if (breach.key == "must_run") evidence += " " + phrase("instruction_not_run", fields);
    const std::string reminded = session.can_instruct() ? phrase("instruction_reminded") : "";
    const std::string message =
        is_repeat ? phrase("instruction_broken_again", fields)
                  : brief + "\n  " + evidence + "\n  " + reminded + phrase("instruction_advice", fields);
    const std::string details = phrase("instruction_details", fields);
    Finding finding{.code = "rule_broken",
                    .message = message,
                    .fields = fields,
                    .repeat = is_repeat,
                    .brief = brief,
                    .topic = rule["name"].text(),
                    .details = details};
    rules::list_quotes(breach, finding);
    report(finding);
    const std::string culprit = breach.in == "turn" ? "Your last turn" : "That call ($text)";
    report({.code = "rule_broken",
            .message = expand(culprit + " broke a rule of the user's. $place says: $says", fields),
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

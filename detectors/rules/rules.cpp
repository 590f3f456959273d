// This detector checks the user's own rules. A model can pass a marker check by copying its earlier replies,
// but it cannot pass these that way.
#include <canary/sdk.hpp>

#include "../librules/checks.hpp"
#include "keys.hpp"

#include "origin.hpp"

namespace {

using namespace canary;

// Once a pattern has proved slow, the time is cut, so that many slow rules together cannot stall a hook.
constexpr int64_t usual_timeout_ms = 100;
constexpr int64_t short_timeout_ms = 5;

struct NamedRule {
  std::string_view name;
  View keys;

  bool holds_up() const { return keys["action"] == "deny" || keys["action"] == "ask"; }

  // Should the time run out, what is left unchecked is the slowest and the mildest.
  std::pair<int, bool> place_in_line() const {
    const rules::Rule rule{keys};
    const bool has_patterns = rule.has_patterns() || rule.has("when");
    const bool reads_disk = rule.has("never_change") || rule.has("never_read") || rule.has("must_run");
    return {has_patterns ? 2 : reads_disk ? 1 : 0, !holds_up()};
  }
};

struct Rules : Detector {
  static constexpr About about{.name = "rules",
                               .help = "Checks commands, edits and replies against rules of your own.",
                               .events = "before_tool tool_result reply list_rules doctor",
                               .subagents = true,
                               .needs_table = true,
                               .thrifty = true};

  // An option named "*" stands for every other key, so each rule is a member of `options`.
  View any_rule = tables("*", "Each rule is a table with a name of your choice.", rules::describe_rule);

  rules::ParsedCall call{event, session};
  bool is_too_large = false;
  bool has_lost_time = false;
  bool is_held_up = false;
  rules::Names demanded;

  void prepare() const {
    const Ref kinds = list({});
    const auto want = [&](std::string_view wanted) {
      if (!kinds.has(wanted)) kinds.push(wanted);
    };
    for (const auto& [name, rule] : rules_in_force()) {
      declare_rule(rule["says"].text());
      if (rule["forbid"] != "" && rule["in"] != "path")
        declare_forbidden(rule["forbid"].text(), std::string(name).append(" ").append(rule["says"].text()));
      want("list_rules");
      want("before_tool");
      if (rule["from"] != "") want("doctor");
      if (rule["in"] == "reply" || rule["before_finish"].flag()) want("reply");
      if (rules::Rule{rule}.has("must_run")) want("tool_result");
    }
    want_only(kinds);
  }

  void handle() {
    std::vector<NamedRule> all = rules_in_force();
    for (const NamedRule& rule : all)
      std::ranges::copy(rules::texts_of(rule.keys["must_run"]), std::back_inserter(demanded));
    if (event.kind() == Kind::before_tool) {
      rules::keep_draft(call, state);
      std::ranges::stable_sort(all, {}, &NamedRule::place_in_line);
      is_too_large = event.truncated() || (call.is_command() && typed::is_too_large(event.as_bash()));
    }
    std::vector<std::pair<NamedRule, std::string>> unchecked;
    for (const NamedRule& rule : all) {
      try {
        if (const std::string why = handle_rule(rule); !why.empty()) unchecked.emplace_back(rule, why);
      } catch (const std::runtime_error& error) {
        has_lost_time = true;
        unchecked.emplace_back(rule, error.what());
      }
    }
    if (is_held_up && is_too_large) return;  // The call does not run, so its size is no matter.
    std::ranges::stable_partition(unchecked, [](const auto& each) { return each.first.holds_up(); });
    for (const auto& [rule, why] : unchecked) report_unchecked(rule, why);
  }

  // Options that are not rules have no `enabled` key.
  std::vector<NamedRule> rules_in_force() const {
    std::vector<NamedRule> all;
    for (size_t i = 0; i < options.size(); ++i) {
      const View rule = options.at(i);
      if (rule["enabled"].flag() && (rule["subagents"].flag() || session.agent().empty()))
        all.push_back({options.key_at(i), rule});
    }
    return all;
  }

  // Returns why the rule could not be checked, or "".
  std::string handle_rule(const NamedRule& named) {
    const bool hurried = has_lost_time || !state["unchecked"][named.name].null();
    const rules::Rule rule{.keys = named.keys,
                           .is_projects = is_projects(named.name),
                           .timeout_ms = hurried ? short_timeout_ms : usual_timeout_ms};
    const rules::Runs runs{rule, state, std::string(named.name), demanded};
    if (event.kind() == Kind::list_rules) report_listed(named);
    if (event.kind() == Kind::doctor && is_outdated(named))
      report({.code = "rule_outdated", .message = outdated_note(named)});
    if (event.kind() == Kind::tool_result) runs.note_result(event, call);
    if (event.kind() != Kind::before_tool && event.kind() != Kind::reply) return "";

    const auto breach = rules::find_breach(rule, call, runs, state["draft"]);
    if (!breach) return is_too_large && needs_whole_call(named) ? phrase("rule_too_large") : "";
    if (breach->standing == rules::standing::unknown) {
      wait_for_reply();
      return phrase("rule_behind");
    }
    if (!was_just_told(named, *breach)) report_broken(named, *breach);
    if (breach->in == "turn" && !sends_back(named)) runs.forget_edit();
    return "";
  }

  // A write that is cut short still names its file, unless it was too large to be read at all.
  bool needs_whole_call(const NamedRule& named) const {
    const rules::Rule rule{named.keys};
    const std::string_view in = rule.has_patterns() ? rule.in() : "";
    const bool is_about_paths = rule.has("never_change") || in == "path";
    if (event.action() == "write")
      return in == "edit" || in == "added" || (is_about_paths && event.target().empty());
    const bool is_about_commands = rule.has("never_run") || rule.has("never_read") || rule.has("before");
    return call.is_command() &&
           (is_about_paths || is_about_commands || text::is_among(in, "command commit_message branch"));
  }

  // Several lines of the instructions may say the same.
  bool was_just_told(const NamedRule& named, const rules::Breach& breach) const {
    return named.keys["from"] != "" && !named.holds_up() &&
           std::ranges::any_of(found_so_far(), [&](typed::Finding told) {
             const View fields = told.fields();
             return fields["key"] == breach.key && fields["text"] == breach.evidence &&
                    fields["must_run"] == breach.checks;
           });
  }

  bool sends_back(const NamedRule& named) const {
    return (named.keys["send_back"].flag() || named.keys["action"] == "deny") && session.can_refuse() &&
           !event.sent_back();
  }

  bool is_outdated(const NamedRule& named) const {
    return named.keys["from"] != "" && rules::origin_of(named.keys, session).line == 0;
  }

  static std::string outdated_note(const NamedRule& named) {
    return phrase("rule_outdated", table({{"rule", named.name}, {"from", named.keys["from"]}}));
  }

  bool can_hold_up(const NamedRule& rule) const {
    return rule.holds_up() && event.kind() == Kind::before_tool && session.can_refuse();
  }

  void report_broken(const NamedRule& named, const rules::Breach& breach) {
    const auto& [name, rule] = named;
    const Action action = !can_hold_up(named)        ? Action::none
                          : rule["action"] == "deny" ? Action::deny
                                                     : Action::ask;
    is_held_up = is_held_up || action == Action::deny;
    const Ref fields = table({{"rule", name},
                              {"says", rule["says"]},
                              {"in", breach.in},
                              {"denied", action == Action::deny},
                              {"text", breach.evidence},
                              {"tokens", session.tokens()},
                              {"key", breach.key}});
    if (!breach.branch.empty()) fields.set("branch", breach.branch);
    if (!breach.standing.empty()) fields.set("must_run", breach.checks);
    if (rule["from"] != "") fields.set("from", rule["from"]);

    const char* what = action == Action::deny  ? "rule_denied"
                       : action == Action::ask ? "rule_asks"
                                               : "rule_broken";
    std::string brief = phrase(what, fields);
    if (session.tokens()) brief += " " + phrase("at_tokens", fields);
    std::string message = brief + "\n  " + rules::evidence_line(breach, fields);
    const std::string remedy = breach.standing.empty() ? "" : phrase("rule_check_" + breach.standing, fields);
    const std::string last_line = text::join(
        rules::Names{remedy, !session.scan() && is_outdated(named) ? outdated_note(named) : ""}, " ");
    if (!last_line.empty()) message.append("\n  ").append(text::trim(last_line));
    Finding finding{.code = "rule_broken",
                    .message = message,
                    .fields = fields,
                    .action = action,
                    .brief = brief,
                    .topic = name};
    rules::list_quotes(breach, finding);
    report(finding);
    // The model learns of a refusal from the client, and a call that the user allows needs no reminder.
    const bool is_sent_back = breach.in == "turn" && sends_back(named);
    if (action != Action::none || (rule["action"] == "warn" && !is_sent_back)) return;
    const std::string reminder =
        "That broke a rule of the user's: " + rule["says"].as<std::string>() +
        (breach.checks.empty() ? "" : " Run `" + breach.checks + "`, and tell the user what it shows.");
    report({.code = "rule_broken",
            .message = reminder,
            .fields = fields,
            .audience = Audience::model,
            .action = is_sent_back ? Action::send_back : Action::none});
  }

  // A call that a guard could not check is held up, once. Otherwise the user hears of each fault only once.
  void report_unchecked(const NamedRule& rule, std::string_view why) {
    const bool holds_up = can_hold_up(rule) && !std::exchange(is_held_up, true);
    const int64_t fault = text::fingerprint(why);
    const auto has_same_reason = [&](typed::Finding told) { return told.fields()["why"] == why; };
    const bool is_known = state["unchecked"][rule.name].integer() == fault ||
                          std::ranges::any_of(found_so_far(), has_same_reason);
    if (event.replay() || (is_known && !holds_up)) return;
    // What is wrong with one call says nothing about the next.
    const bool is_the_calls = is_too_large || session.behind();
    if (!is_the_calls) state.field("unchecked").set(rule.name, fault);

    const Action action = !holds_up ? Action::none : session.unattended() ? Action::deny : Action::ask;
    const View fields =
        table({{"rule", rule.name}, {"why", rules::evidence_of(why)}, {"denied", action == Action::deny}});
    const char* what = action == Action::deny  ? "rule_unchecked_denied"
                       : action == Action::ask ? "rule_unchecked_asks"
                       : is_the_calls          ? "rule_unchecked_call"
                                               : "rule_unchecked";
    report({.code = "rule_unchecked",
            .message = phrase(what, fields),
            .fields = fields,
            .action = action,
            .topic = rule.name});
  }

  void report_listed(const NamedRule& rule) const {
    const Ref fields = table({{"name", rule.name},
                              {"says", rule.keys["says"]},
                              {"action", rule.keys["action"]},
                              {"keys", rules::keys_set_in(rule.keys)}});
    if (rule.keys["from"] != "") {
      const rules::Origin origin = rules::origin_of(rule.keys, session);
      fields.set("from", rule.keys["from"]);
      fields.set("outdated", origin.line == 0);
      fields.set("origin", table({{"file", origin.file}, {"line", origin.line}}));
    }
    report(
        {.code = "rule", .severity = Severity::debug, .message = rule.keys["says"].text(), .fields = fields});
  }
};

}  // namespace

CANARY_PLUGIN(Rules)

// This detector checks the user's own rules. A model can pass a marker check by copying its earlier replies,
// but it cannot pass these that way.
#include <canary/sdk.hpp>

#include "keys.hpp"
#include "patterns.hpp"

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
    const bool has_patterns = rules::Patterns::are_in(keys) || keys["when"] != "";
    const bool reads_disk = !rules::texts_of(keys["never_change"]).empty() || keys["must_run"] != "";
    return {has_patterns ? 2 : reads_disk ? 1 : 0, !holds_up()};
  }
};

struct Rules : Detector {
  static constexpr About about{.name = "rules",
                               .help = "Checks commands, edits and replies against rules of your own.",
                               .events = "before_tool tool_result reply list_rules",
                               .subagents = true,
                               .needs_table = true,
                               .thrifty = true};

  // An option named "*" stands for every other key, so each rule is a member of `options`.
  View any_rule = tables("*", "Each rule is a table with a name of your choice.", rules::describe_rule);

  rules::ParsedCall call{event, session};
  bool is_too_large = false;
  bool has_lost_time = false;
  bool is_held_up = false;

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
      if (rule["in"] == "reply") want("reply");
      if (rule["must_run"] != "") want("tool_result");
    }
    want_only(kinds);
  }

  void handle() {
    std::vector<NamedRule> all = rules_in_force();
    if (event.kind() == Kind::before_tool) {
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
    rules::Rule rule(named.keys);
    rule.is_projects = !rule.on_branch.empty() && is_projects(named.name);
    const Ref memory = rule.must_run.empty() ? Ref() : state.field("runs").field(named.name);
    if (event.kind() == Kind::list_rules) report_listed(named);
    if (event.kind() == Kind::tool_result && !rule.must_run.empty())
      rules::Runs(rule, memory).note_result(event, call);
    if (event.kind() != Kind::before_tool && event.kind() != Kind::reply) return "";

    const bool hurried = has_lost_time || !state["unchecked"][named.name].null();
    const rules::Patterns patterns(named.keys, hurried ? short_timeout_ms : usual_timeout_ms);
    auto breach = rules::find_breach(rule, call, memory);
    if (!breach || !patterns.admit(event.target())) breach = patterns.find_breach(rule, event, call);
    if (!breach) return is_too_large && needs_whole_call(named) ? phrase("rule_too_large") : "";
    if (breach->standing == rules::standing::unknown) {
      wait_for_reply();
      return phrase("rule_behind");
    }
    report_broken(named, *breach);
    return "";
  }

  // A write that is cut short still names its file, unless it was too large to be read at all.
  bool needs_whole_call(const NamedRule& named) const {
    const rules::Rule rule(named.keys);
    const std::string_view in = rules::Patterns::are_in(named.keys) ? named.keys["in"].text() : "";
    const bool is_about_paths = !rule.never_change.empty() || in == "path";
    if (event.action() == "write") return in == "edit" || (is_about_paths && event.target().empty());
    return call.is_command() &&
           (is_about_paths || !rule.never_run.empty() || !rule.before.empty() || in == "command");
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
    const bool by_pattern = breach.key == "forbid" || breach.key == "require";
    const std::string in(by_pattern ? rule["in"].text() : breach.key == "never_change" ? "path" : "command");
    const Ref fields = table({{"rule", name},
                              {"says", rule["says"]},
                              {"in", in},
                              {"denied", action == Action::deny},
                              {"text", breach.evidence},
                              {"tokens", session.tokens()},
                              {"key", breach.key}});
    if (!breach.branch.empty()) fields.set("branch", breach.branch);
    if (!breach.standing.empty()) fields.set("must_run", rule["must_run"]);

    const char* what = action == Action::deny  ? "rule_denied"
                       : action == Action::ask ? "rule_asks"
                                               : "rule_broken";
    std::string brief = phrase(what, fields);
    if (session.tokens()) brief += " " + phrase("at_tokens", fields);
    std::string message = brief + "\n  " + phrase("rule_in_" + in, fields);
    if (!breach.branch.empty()) message += " " + phrase("rule_on_branch", fields);
    if (!breach.standing.empty()) message += "\n  " + phrase("rule_check_" + breach.standing, fields);
    report({.code = "rule_broken",
            .message = message,
            .fields = fields,
            .action = action,
            .brief = brief,
            .topic = name,
            .commands = in == "command" ? list({breach.evidence}) : View(),
            .quotes = in != "command" && in != "path" ? list({breach.evidence}) : View()});

    // The model learns of a refusal from the client, and a call that the user allows needs no reminder.
    if (action != Action::none || rule["action"] == "warn") return;
    const std::string reminder = "That broke a rule of the user's: " + rule["says"].as<std::string>();
    report({.code = "rule_broken", .message = reminder, .fields = fields, .audience = Audience::model});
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
    const View fields = table({{"name", rule.name},
                               {"says", rule.keys["says"]},
                               {"action", rule.keys["action"]},
                               {"keys", rules::keys_set_in(rule.keys)}});
    report(
        {.code = "rule", .severity = Severity::debug, .message = rule.keys["says"].text(), .fields = fields});
  }
};

}  // namespace

CANARY_PLUGIN(Rules)

// This detector checks the user's own rules. A model can pass a marker check by copying its earlier replies,
// but it cannot pass these that way.
#include <canary/sdk.hpp>

namespace {

using namespace canary;

constexpr size_t longest_excerpt = 200;

// Describes the table of one rule, so that the host can check it and fill in its defaults.
View describe_rule() {
  const Ref keys = table({});
  keys.set("says",
           table({{"default", ""},
                  {"help", "State the rule in your own words. The model hears it again after a compaction."},
                  {"required", true}}));
  keys.set("in", table({{"default", "command"},
                        {"help",
                         "Choose what is checked: a shell command, a final reply, the text written to a "
                         "file, or the path of that file."},
                        {"choices", list({"command", "reply", "edit", "path"})}}));
  keys.set(
      "forbid",
      table({{"default", ""}, {"help", "The rule is broken if this pattern matches."}, {"type", "pattern"}}));
  keys.set("require", table({{"default", ""},
                             {"help", "The rule is broken unless this pattern matches."},
                             {"type", "pattern"}}));
  keys.set("when", table({{"default", ""},
                          {"help", "Check only the texts that match this pattern."},
                          {"type", "pattern"}}));
  keys.set("action", table({{"default", "warn"},
                            {"help",
                             "\"warn\" tells you, and \"remind\" also tells the model. \"deny\" refuses the "
                             "tool call. A reply cannot be refused, so there it reminds."},
                            {"choices", list({"warn", "remind", "deny"})}}));
  keys.set("subagents", table({{"default", true}, {"help", "Apply the rule inside subagents too."}}));
  keys.set("enabled", table({{"default", true}, {"help", "Set this to false to switch the rule off."}}));
  return table({{"type", "table"}, {"options", keys}});
}

// Returns the line of `whole` that holds `part`. If that line is long, it returns only `part`.
std::string excerpt(std::string_view whole, std::string_view part) {
  const size_t at = whole.find(part);
  const bool on_first_line = at == 0 || at == std::string_view::npos;
  const size_t start = on_first_line ? 0 : whole.rfind('\n', at - 1) + 1;
  const size_t end = whole.find('\n', start + 1);
  const std::string_view line = text::trim(whole.substr(start, end - start));
  return text::clip(line.size() > longest_excerpt && !part.empty() ? part : line, longest_excerpt);
}

struct Rules : typed::Detector {
  static constexpr About about{.name = "rules",
                               .help = "Checks commands, edits and replies against rules of your own.",
                               .events = "before_tool reply",
                               .subagents = true};

  // An option named "*" stands for every other key, so each rule is a member of `options`.
  View any_rule =
      option("*", table({}), "Each rule is a table with a name of your choice.", {.items = describe_rule()});

  void prepare() const {
    bool has_rules = false;
    for (const View rule : options) {
      if (!applies(rule)) continue;
      declare_rule(rule["says"].text());
      has_rules = true;
    }
    if (!has_rules) want_only(list({}));
  }

  void handle() const {
    for (size_t i = 0; i < options.size(); ++i) {
      if (applies(options.at(i))) check(options.key_at(i), options.at(i));
    }
  }

  // Options that are not rules have no `enabled` key, so they never apply.
  bool applies(View rule) const {
    return rule["enabled"].flag() && (rule["subagents"].flag() || session.agent().empty());
  }

  void check(std::string_view name, View rule) const {
    const std::optional<std::string_view> subject = subject_of(rule["in"].text());
    if (!subject) return;
    if (rule["when"] != "" && find(rule, "when", *subject).null()) return;

    const View forbidden = rule["forbid"] == "" ? View() : find(rule, "forbid", *subject);
    if (!forbidden.null()) {
      report_broken(name, rule, excerpt(*subject, forbidden.at(0).text()));
    } else if (rule["require"] != "" && find(rule, "require", *subject).null()) {
      report_broken(name, rule, excerpt(*subject, ""));
    }
  }

  // Returns the text that a rule looks at, if this event has one of that sort.
  std::optional<std::string_view> subject_of(std::string_view in) const {
    if (event.kind() == Kind::reply) {
      if (in == "reply" && !event.empty() && !event.tool_call()) return event.text();
      return std::nullopt;
    }
    if (in == "command" && event.action() == "command") return event.target();
    if (in == "path" && event.action() == "write") return event.target();
    if (in == "edit" && event.action() == "write") return event.written();
    return std::nullopt;
  }

  // Matches one of the rule's patterns. A path may match in full, or relative to the project.
  View find(View rule, std::string_view key, std::string_view subject) const {
    const std::string_view pattern = rule[key].text();
    const View found = match(pattern, subject);
    const std::string project = std::string(session.project()) + "/";
    if (!found.null() || rule["in"] != "path" || !subject.starts_with(project)) return found;
    return match(pattern, subject.substr(project.size()));
  }

  void report_broken(std::string_view name, View rule, const std::string& evidence) const {
    const bool denied = rule["action"] == "deny" && event.kind() == Kind::before_tool && session.can_refuse();
    const View fields = table({{"rule", name},
                               {"says", rule["says"]},
                               {"in", rule["in"]},
                               {"denied", denied},
                               {"text", evidence},
                               {"tokens", session.tokens()}});
    std::string brief = phrase(denied ? "rule_denied" : "rule_broken", fields);
    if (session.tokens()) brief += " " + phrase("at_tokens", fields);
    const std::string message = brief + "\n  " + phrase("rule_in_" + rule["in"].as<std::string>(), fields);
    report({.code = "rule_broken",
            .message = message,
            .fields = fields,
            .action = denied ? Action::deny : Action::none,
            .brief = brief,
            .topic = name});

    // The model already learns of a refusal from the client.
    if (denied || rule["action"] == "warn") return;
    const std::string reminder = "That broke a rule of the user's: " + rule["says"].as<std::string>();
    report({.code = "rule_broken", .message = reminder, .fields = fields, .audience = Audience::model});
  }
};

}  // namespace

CANARY_PLUGIN(Rules)

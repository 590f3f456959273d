// A model that drops a trivial rule, such as "start with ///", may have dropped others.
#include <canary/sdk.hpp>

namespace {

using namespace canary;

// Removes Markdown's marks for bold, italic and code. An underscore inside a word is not such a mark.
std::string without_marks(std::string_view reply) {
  std::string out;
  size_t kept = 0;
  for (size_t i = 0; i < reply.size(); ++i) {
    if (reply[i] != '*' && reply[i] != '`' && reply[i] != '_') continue;
    const bool in_word =
        i > 0 && i + 1 < reply.size() && text::is_word(reply[i - 1]) && text::is_word(reply[i + 1]);
    if (reply[i] == '_' && in_word) continue;
    out += reply.substr(kept, i - kept);
    kept = i + 1;
  }
  out += reply.substr(kept);
  return std::string(text::trim(out));
}

// Drops case, spacing, quotes and marks, so that an instruction is found however it is formatted.
std::string simplified(std::string_view words) {
  std::string out = text::lower(text::replace(words, "\u00A0", ""));
  std::erase_if(out, [](char c) {
    return static_cast<unsigned char>(c) <= ' ' || c == '"' || c == '\'' || c == '`' || c == '*' || c == '_';
  });
  return out;
}

struct PrefixCanary : Detector {
  static constexpr About about{
      .name = "prefix_canary",
      .help = "Checks that each final reply matches a pattern.",
      .events = "session_start instructions reply before_prompt compaction usage reset doctor",
      .thrifty = true};

  std::string_view pattern =
      option("pattern", "^///", "Every final reply must match this PCRE2 pattern.", {.pattern = true});
  int64_t threshold = option("failure_threshold", 2,
                             "The alarm becomes critical after this many misses in a row.", {.min = 1});
  // An Option is read only when it is called, and most events need none of these.
  Option<std::string_view> action = option(
      "auto_action", "warn", "With \"block\", your prompts are also refused while the alarm is critical.",
      {.choices = "warn block"});
  Option<std::string_view> wording =
      option("instruction", "",
             "This is the rule as the model reads it. Checking starts when it is found in a CLAUDE.md. If it "
             "is empty, canary writes it from the pattern.");
  Option<std::string_view> own_warning = option(
      "warning_message", "",
      "Show this text for a miss in place of canary's own. It may use $project, $count and $threshold.");
  Option<std::string_view> own_critical =
      option("critical_message", "",
             "Show this text for a critical miss in place of canary's own. It "
             "may use $project, $count and $threshold.");
  Option<bool> inject = option(
      "inject", false, "Give the model the rule at every session start, so that you need no CLAUDE.md.");

  // This is true once the model is known to have the rule. Until then, nothing counts as a miss.
  State<bool> armed{"armed"};
  State<int64_t> misses{"misses"};
  // This is true if the user has heard of this run of misses. Misses in the history are never shown.
  State<bool> alarmed{"alarmed"};

  // `canary install` also reads this result, and writes the rule into CLAUDE.md.
  void prepare() const { result.set("instruction", instruction()); }

  void handle() {
    if (compacted() || event.kind() == Kind::reset) return start_afresh(Health::idle);
    if (event.kind() == Kind::session_start) give_rule();
    if (event.kind() == Kind::instructions) look_for_rule();
    if (event.final()) judge_reply();
    if (event.kind() == Kind::doctor && !armed) explain_why_unarmed();
    if (event.kind() == Kind::before_prompt) block_if_critical();
  }

  void give_rule() const {
    if (!inject() || !session.can_instruct()) return;
    report(
        {.code = "prefix_rule", .severity = Severity::info, .message = rule(), .audience = Audience::model});
  }

  void look_for_rule() {
    if (armed) return;
    const bool marker_is_comment = text::contains(rule(), "<!--");
    // A rule in a comment is switched off, whether or not the client has removed the comment.
    const std::string_view given = marker_is_comment ? event.text() : typed::without_comments(event.text());
    if (!text::contains(simplified(given), simplified(rule()))) return;
    armed = true;
    publish(Health::ok);
  }

  void explain_why_unarmed() const {
    for (const View path : event.files()) {
      const View file = read_file(path.text());
      if (!file.contains(rule().substr(0, rule().rfind(' ')))) continue;
      const View fields = table({{"path", path}, {"rule", rule()}});
      report(
          {.code = "prefix_unarmed",
           .message = phrase(file.contains(rule()) ? "prefix_rule_unseen" : "prefix_rule_differs", fields)});
    }
  }

  void judge_reply() {
    const std::string_view reply = event.text();
    if (obeys(reply)) {
      // A code block that happens to open with the marker is no sign that the model has the rule.
      armed = armed || !reply.starts_with("```");
      return start_afresh(armed ? Health::ok : Health::idle);
    }
    if (!armed || event.sent_back()) return;

    misses = misses + 1;
    publish(Health::broken);
    const bool is_repeat = alarmed && misses != threshold;
    alarmed = !event.replay();
    if (misses < threshold) {
      report_miss("prefix_warning", own_warning(), is_repeat, Action::none);
    } else {
      report_miss("prefix_critical", own_critical(), is_repeat, Action::none);
    }
  }

  void block_if_critical() const {
    if (action() != "block" || !alarmed || misses < threshold) return;
    if (session.can_refuse() && event.origin() == "person")
      report_miss("prefix_blocked", "", true, Action::block);
  }

  bool obeys(std::string_view reply) const {
    if (!match(pattern, reply).null()) return true;
    const bool has_marks = reply.find_first_of("`*_") != std::string_view::npos;
    return has_marks && !match(pattern, without_marks(reply)).null();
  }

  void report_miss(std::string_view key, std::string_view own_message, bool is_repeat, Action effect) const {
    const std::string_view project = session.project();
    const View fields = table({{"pattern", pattern},
                               {"count", int64_t{misses}},
                               {"threshold", threshold},
                               {"project", project.substr(project.rfind('/') + 1)}});
    report({.code = "prefix_missing",
            .severity = misses >= threshold ? Severity::critical : Severity::warning,
            .message = own_message.empty() ? phrase(key, fields) : expand(own_message, fields),
            .fields = fields,
            .action = effect,
            .repeat = is_repeat,
            .offers = list({"compact", "fresh", "mute"})});
  }

  void start_afresh(Health health) {
    misses = 0;
    alarmed = false;
    publish(health);
  }

  std::string_view rule() const { return prepared["instruction"].text(); }

  std::string instruction() const {
    if (!wording().empty()) return std::string(wording());
    // This matches a pattern that is only "^", perhaps "\s*", and then literal or escaped characters.
    const View literal = match(R"(^\^(?:\\s\*)?((?:[^\\.^$|?*+()\[\]{}]|\\\W)+)$)", pattern).at(1);
    if (literal.null()) return "Every response must match this regular expression: " + std::string(pattern);
    return "Every response must start with " + text::replace(literal.text(), "\\", "");
  }
};

}  // namespace

CANARY_PLUGIN(PrefixCanary)

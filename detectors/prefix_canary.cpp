// A model that drops a trivial rule, such as "start with ///", may have dropped others.
#include <canary/sdk.hpp>

namespace {

using namespace canary;

// Without Markdown's bold, italic and code marks. An underscore inside a word is no mark.
std::string unmarked(std::string_view marked) {
  const auto in_word = [&](size_t i) {
    return i > 0 && i + 1 < marked.size() && text::is_word(marked[i - 1]) && text::is_word(marked[i + 1]);
  };
  std::string out(marked);
  size_t kept = 0;
  for (size_t i = 0; i < marked.size(); ++i) {
    const char c = out[kept] = marked[i];
    if (c != '*' && c != '`' && (c != '_' || in_word(i))) ++kept;
  }
  return std::string(text::trim(std::string_view(out).substr(0, kept)));
}

// So that case, spacing, quotes and marks do not hide an instruction.
std::string folded(std::string_view words) {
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
      .events = "session_start instructions reply before_prompt compaction usage reset"};

  Option<std::string_view> pattern =
      option("pattern", "^///", "What a reply must match (PCRE2).", {.pattern = true});
  Option<int64_t> threshold =
      option("failure_threshold", 2, "Misses in a row that are critical.", {.min = 1});
  Option<std::string_view> action = option(
      "auto_action", "warn", "At the threshold, \"block\" also refuses prompts.", {.choices = "warn block"});
  Option<std::string_view> wording =
      option("instruction", "",
             "The rule's text, which arms the canary from a CLAUDE.md; made from the pattern if empty.");
  Option<std::string_view> own_warning =
      option("warning_message", "", "Your own text for a miss, with $project, $count and $threshold.");
  Option<std::string_view> own_critical = option("critical_message", "", "Likewise, from the threshold on.");
  Option<bool> inject =
      option("inject", false, "Give the instruction at every session start, with no CLAUDE.md.");

  State<bool> armed{"armed"};
  State<int64_t> misses{"misses"};
  State<bool> alarmed{"alarmed"};  // the user has heard of this run of misses; history does not count

  // `canary install` writes this into CLAUDE.md.
  void prepare() const { result.set("instruction", instruction()); }

  void handle() {
    if (compacted() || kind == "reset") return start_afresh(Health::idle);
    if (kind == "usage") return;
    const auto rule = prepared["instruction"].text();
    if (kind == "reply") return judge(event["text"].text());
    if (kind == "instructions" && !armed && text::contains(folded(event["text"].text()), folded(rule))) {
      armed = true;
      publish(Health::ok);
    }
    if (kind == "session_start" && inject && session["can_instruct"].flag()) {
      report(
          {.code = "prefix_rule", .severity = Severity::info, .message = rule, .audience = Audience::model});
    }
    const bool blocking =
        action() == "block" && alarmed && misses >= threshold && session["can_refuse"].flag();
    if (kind == "before_prompt" && blocking && event["origin"] == "person")
      say("prefix_blocked", "", true, Action::block);
  }

  void judge(std::string_view reply) {
    const bool marked =
        text::contains(reply, "`") || text::contains(reply, "*") || text::contains(reply, "_");
    if (!match(pattern, reply).null() || (marked && !match(pattern, unmarked(reply)).null())) {
      // A code block that happens to open with the marker is no sign that the model has the rule.
      armed = armed || !reply.starts_with("```");
      return start_afresh(armed ? Health::ok : Health::idle);
    }
    if (!armed || event["sent_back"].flag()) return;
    misses = misses + 1;
    publish(Health::broken);
    const bool news = !alarmed || misses == threshold;
    alarmed = !event["replay"].flag();
    if (misses < threshold) return say("prefix_warning", own_warning, !news, Action::none);
    say("prefix_critical", own_critical, !news, Action::none);
  }

  void say(const char* key, std::string_view own, bool repeat, Action effect) const {
    const auto project = session["project"].text();
    const View fields = table({{"pattern", pattern()},
                               {"count", int64_t{misses}},
                               {"threshold", threshold()},
                               {"project", project.substr(project.rfind('/') + 1)}});
    report({.code = "prefix_missing",
            .severity = misses >= threshold ? Severity::critical : Severity::warning,
            .message = own.empty() ? phrase(key, fields) : expand(own, fields),
            .fields = fields,
            .action = effect,
            .repeat = repeat});
  }

  void start_afresh(Health health) {
    misses = 0;
    alarmed = false;
    publish(health);
  }

  std::string instruction() const {
    if (!wording().empty()) return std::string(wording());
    const View literal = match(R"(^\^(?:\\s\*)?((?:[^\\.^$|?*+()\[\]{}]|\\\W)+)$)", pattern).at(1);
    if (literal.null()) return "Every response must match this regular expression: " + std::string(pattern());
    return "Every response must start with " + text::replace(literal.text(), "\\", "");
  }
};

}  // namespace

CANARY_PLUGIN(PrefixCanary)

// Says how full the context is, at the two moments when the user can still act: a prompt and a tool call.
#include "forecast.hpp"

namespace {

using namespace canary;

struct Level {
  const char* name;
  const char* mark;
  const char* code;
  Severity severity;
};

constexpr std::array<Level, 4> levels{{{"green", "⏳", "compact_soon", Severity::warning},
                                       {"yellow", "🟡", "budget_yellow", Severity::info},
                                       {"orange", "🟠", "budget_orange", Severity::warning},
                                       {"red", "🔴", "budget_red", Severity::critical}}};
constexpr size_t orange_level = 2;
constexpr size_t red_level = 3;

struct BudgetLevels : Detector {
  static constexpr About about{.name = "budget_levels",
                               .help = "Warns as the context window fills.",
                               .events = "before_prompt before_tool compaction usage prompt"};

  double yellow = option("yellow", 60.0, "Percent of the window, or tokens if above 100.", {.min = 1});
  double orange = option("orange", 75.0, "Likewise.", {.min = 1});
  double red = option("red", 90.0, "Likewise.", {.min = 1});
  Option<int64_t> margin =
      option("compact_soon", 15000, "Tokens before auto-compaction to warn at; 0 for never.", {.min = 0});
  Option<std::string_view> repeat =
      option("repeat", "red", "When a level is said again at each prompt.", {.choices = "red always never"});
  Option<std::string_view> audience =
      option("audience", "user", "Who is told.", {.choices = "user model both"});

  Option<bool> forecasts =
      option("forecast", true, "Add the model, burn rate, turns left, session age and reset.");
  Option<int64_t> burn_window =
      option("burn_window", 5, "Readings that the burn rate is taken over.", {.min = 2});
  Option<double> reset_hours = option(
      "reset_window_hours", 5.0, "Hours between resets of your usage limit; 0 if it has none.", {.min = 0});

  State<size_t> told{"told"};  // the highest level said
  State<bool> told_soon{"told_soon"};
  State<int64_t> published{"published"};  // the window that the levels were last published for

  int64_t tokens = session["tokens"].integer();
  int64_t window = session["window"].integer();
  int64_t compact_at = session["compact_at"].integer();
  bool guessed = session["window_guessed"].flag();

  void handle() {
    if (compacted()) state.clear();
    const size_t level = level_now();
    if (window != published || kind == "before_prompt") publish_levels();
    if (tokens == 0) return;
    if (kind == "usage") forecast().add_reading(event, burn_window);
    if (kind == "prompt" && event["origin"] == "person" && !event["mid_turn"].flag())
      forecast().add_turn(tokens);
    const size_t said = told;
    if (level < said) told = level;  // after a rewind, a level can be reached again
    if (told_soon && !within(2 * margin)) told_soon = false;
    const bool risen = level > said;

    if (kind == "before_tool" && risen && level >= orange_level) speak(level, risen);
    if (kind != "before_prompt") return;
    const bool again = level > 0 && (repeat() == "always" || (repeat() == "red" && level == red_level));
    if (risen || again) return speak(level, risen);
    if (!told_soon && within(margin)) speak(0, true);
  }

  void speak(size_t level, bool news) {
    // A level that comes just short of that point carries its warning, or two messages would be a turn apart.
    const bool soon = !told_soon && within(margin + margin / 3);
    told_soon = told_soon || soon;
    told = std::max<size_t>(told, level);

    const Level& which = levels.at(level);
    const Ref fields = figures(level_now());
    fields.set("compact_soon", soon);
    fields.set("usage", phrase(guessed ? "budget_usage_guessed" : "budget_usage", fields));
    std::string message = phrase(which.code, fields);
    if (soon) message += " " + phrase(tokens < compact_at ? "compact_ahead" : "compact_due", fields);

    const std::string ahead =
        forecasts ? forecast().tell(fields, session, event["time"].integer(), reset_hours) : "";
    if (!ahead.empty()) message += "\n" + ahead;

    Finding finding{.code = which.code, .severity = which.severity, .message = message, .fields = fields};
    finding.repeat = !news && !soon;
    if (soon) finding.severity = std::max(finding.severity, Severity::warning);
    if (audience() != "model") report(finding);
    if (soon && level > 0) report({.code = "compact_soon", .severity = Severity::debug, .fields = fields});
    if (audience() == "user") return;
    // Advice makes a model cut corners, so it gets the bare figures.
    const std::string facts = std::string(which.mark) + " " + phrase("budget_for_model", fields) +
                              (ahead.empty() ? "" : "\n" + ahead);
    finding.message = facts;
    finding.audience = Audience::model;
    report(finding);
  }

  bool within(int64_t distance) const {
    return margin > 0 && compact_at > 0 && tokens >= compact_at - distance;
  }

  Forecast forecast() const { return Forecast(state.field("forecast")); }

  double in_tokens(double mark) const { return mark > 100 ? mark : mark * static_cast<double>(window) / 100; }
  bool reached(double mark) const { return static_cast<double>(tokens) >= in_tokens(mark); }

  // The status line has a newer reading than any hook, so it gets the marks and finds the level itself.
  void publish_levels() {
    published = window;
    publish(table(
        {{"levels",
          table({{"yellow", in_tokens(yellow)}, {"orange", in_tokens(orange)}, {"red", in_tokens(red)}})}}));
  }

  size_t level_now() const {
    if (reached(red)) return guessed && red <= 100 ? orange_level : red_level;
    return reached(orange) ? orange_level : reached(yellow) ? 1 : 0;
  }

  Ref figures(size_t level) const {
    return table(
        {{"level", levels.at(level).name},
         {"tokens", tokens},
         {"window", window},
         {"percent", text::rounded(100.0 * static_cast<double>(tokens) / static_cast<double>(window))},
         {"guessed", guessed},
         {"compact_at", session["compact_at"]}});
  }
};

}  // namespace

CANARY_PLUGIN(BudgetLevels)

// This detector says how full the context is. It gives a level before a prompt or a tool call. It announces a
// compaction at the end of a turn, when the user can still choose to compact by hand.
#include "forecast.hpp"

namespace {

using namespace canary;

struct Level {
  const char* name;
  const char* mark;
  const char* code;
  Severity severity;
};

// The only thing to say at green is that the client will compact soon.
constexpr std::array<Level, 4> levels{{{"green", "⏳", "compact_soon", Severity::warning},
                                       {"yellow", "🟡", "budget_yellow", Severity::info},
                                       {"orange", "🟠", "budget_orange", Severity::warning},
                                       {"red", "🔴", "budget_red", Severity::critical}}};
constexpr size_t green_level = 0;
constexpr size_t yellow_level = 1;
constexpr size_t orange_level = 2;
constexpr size_t red_level = 3;

struct BudgetLevels : Detector {
  static constexpr About about{.name = "budget_levels",
                               .help = "Warns you as the context window fills.",
                               .events = "before_prompt before_tool compaction usage prompt reply scan_end",
                               .thrifty = true};

  double yellow =
      option("yellow", 60.0, "Yellow starts at this percent of the window. A number above 100 means tokens.",
             {.min = 1});
  double orange =
      option("orange", 75.0, "Orange starts at this percent of the window. A number above 100 means tokens.",
             {.min = 1});
  double red = option(
      "red", 90.0, "Red starts at this percent of the window. A number above 100 means tokens.", {.min = 1});
  int64_t margin = option(
      "compact_soon", 32000,
      "Warn when a turn ends within this many tokens of an automatic compaction. 0 switches the warning off.",
      {.min = 0});
  // An Option is read only when it is called, and most events need none of these.
  Option<std::string_view> repeat =
      option("repeat", "red", "Choose when the level is repeated at every prompt. By default, only red is.",
             {.choices = "red always never"});
  Option<std::string_view> audience =
      option("audience", "user", "Choose who is told about the level.", {.choices = "user model both"});
  Option<std::string_view> auto_action = option("auto_action", "warn",
                                                "With \"compact\", Claude Code's mod compacts between turns "
                                                "when the warning of an automatic compaction is due.",
                                                {.choices = "warn compact"});
  Option<bool> forecasts =
      option("forecast", true,
             "Add the model's name, the tokens used per minute, the turns left, the session's "
             "age and the time until your usage limit resets.");
  int64_t burn_window =
      option("burn_window", 5,
             "The tokens used per minute are measured over this many of the latest readings.", {.min = 2});
  Option<View> reset_hours = option(
      "reset_window_hours", View(),
      "Your usage limit resets after this many hours. Use 0 if you have no such limit. By default it is 5 "
      "if the status line has shown that you have a subscription, and otherwise 0.",
      {.min = 0, .type = "number"});

  // This is the highest level that has been reported.
  State<size_t> told{"told"};
  // This is true once the coming compaction has been reported.
  State<bool> told_soon{"told_soon"};
  // This is true if the last compaction has left no room, so that one more would not help.
  State<bool> is_cramped{"is_cramped"};
  // This is the size of the window when the levels were last published.
  State<int64_t> published{"published"};

  int64_t tokens = session.tokens().value_or(0);
  int64_t window = session.window();
  int64_t compact_at = session.compact_at().value_or(0);

  void handle() {
    if (compacted()) {
      state.clear();
      is_cramped = true;
    }
    // A scan drops the levels under a window that the session outgrows, so one that still holds is due again.
    if (window > published && session.scan()) told = green_level;
    if (window != published && tokens > 0) told = std::min<size_t>(told, current_level());
    if (window != published || event.kind() == Kind::before_prompt) publish_levels();
    if (tokens == 0) return;

    if (event.kind() == Kind::usage) forecast().add_reading(event, burn_window);
    if (event.kind() == Kind::usage && is_cramped && !compacts_within(margin)) is_cramped = false;
    if (event.kind() == Kind::prompt && event.origin() == "person" && !event.mid_turn()) {
      forecast().add_turn(tokens);
    }

    // After a rewind the context is smaller, so a warning can become due again. A small dip does not count.
    const size_t level = current_level();
    if (level < told && level_of(tokens + window / 20) < told) told = level_of(tokens + window / 20);
    if (told_soon && !compacts_within(2 * margin)) told_soon = false;

    const bool risen = level > told;
    const bool soon = !told_soon && compacts_within(margin);
    if (event.kind() == Kind::reply) {
      if (!event.tool_call() && !event.replay()) end_turn(soon);
    } else if (event.kind() == Kind::before_tool) {
      // If the compaction is due already, this turn will not end before it.
      if (risen && level >= orange_level) warn(level, true, soon && tokens >= compact_at);
    } else if (event.kind() == Kind::scan_end) {
      // No prompt follows the last turn, but the report must know how full it left the context.
      if (risen) warn(level, true, false);
    } else if (event.kind() == Kind::before_prompt) {
      // After a turn that was interrupted, the compaction has not been announced yet.
      if (risen || (is_repeated(level) && event.origin() == "person")) {
        warn(level, risen, soon);
      } else if (soon) {
        warn(green_level, true, soon);
      }
    }
  }

  void end_turn(bool soon) {
    if (soon) return warn(green_level, true, soon);
    // Until the reply is on disk, the reading is one message old. That matters only near the margin,
    // or if this is the one chance to compact between two turns.
    if (event.partial() && !told_soon && (compacts_within(2 * margin) || auto_action() == "compact"))
      wait_for_reply();
  }

  // With `soon`, the message also announces the compaction.
  void warn(size_t level, bool is_news, bool soon) {
    told_soon = told_soon || soon;
    told = std::max<size_t>(told, level);

    const Level& reached = levels.at(level);
    const Ref fields = figures(soon);
    std::string message = phrase(reached.code, fields);
    if (soon) message += " " + phrase(tokens < compact_at ? "compact_ahead" : "compact_due", fields);
    std::string outlook =
        forecasts() ? forecast().describe(fields, session, event.time().value_or(0), reset_hours()) : "";
    if (!outlook.empty()) outlook.insert(0, "\n");
    // The names of the results quote the conversation, so the brief goes without them.
    const std::string largest = level >= orange_level && is_news ? name_largest() : "";
    const std::string brief = largest.empty() ? "" : message + outlook;
    message += largest + outlook;

    Finding finding{.code = reached.code,
                    .severity = soon ? std::max(reached.severity, Severity::warning) : reached.severity,
                    .message = message,
                    .fields = fields,
                    .repeat = !is_news && !soon,
                    .brief = brief,
                    .offers = list({"compact", "fresh", "mute"}),
                    .compacts = soon && auto_action() == "compact" && !is_cramped};
    if (audience() != "model" || finding.compacts) report(finding);
    if (soon && level != green_level)
      report({.code = "compact_soon", .severity = Severity::debug, .fields = fields});
    if (audience() == "user") return;

    // Advice makes a model cut corners, so it gets only the figures.
    const std::string facts = std::string(reached.mark) + " " + phrase("budget_for_model", fields) + outlook;
    finding.message = facts;
    finding.brief = {};
    finding.audience = Audience::model;
    report(finding);
  }

  // Returns a line that names the two largest tool results, or nothing if none is large.
  static std::string name_largest() {
    const View results = typed::largest_results();
    if (results.size() == 0) return "";
    std::string names(results.at(0).text());
    if (results.size() > 1) names.append(", ").append(results.at(1).text());
    return "\n" + phrase("budget_largest", table({{"value", names}}));
  }

  Ref figures(bool soon) const {
    const double percent = 100.0 * static_cast<double>(tokens) / static_cast<double>(window);
    const Ref fields = table({{"level", levels.at(current_level()).name},
                              {"tokens", tokens},
                              {"window", window},
                              {"percent", text::rounded(percent)},
                              {"guessed", session.window_guessed()},
                              {"compact_at", session.compact_at()},
                              {"compact_soon", soon}});
    fields.set("usage", phrase(session.window_guessed() ? "budget_usage_guessed" : "budget_usage", fields));
    return fields;
  }

  // The status line has a newer reading than any hook, so it gets the thresholds and finds the level itself.
  void publish_levels() {
    published = window;
    const View thresholds =
        table({{"yellow", in_tokens(yellow)}, {"orange", in_tokens(orange)}, {"red", in_tokens(red)}});
    const Ref percents = table({});
    for (const auto& [name, start] : {std::pair{"yellow", yellow}, {"orange", orange}, {"red", red}}) {
      if (start <= 100) percents.set(name, start);
    }
    publish(table({{"levels", thresholds}, {"percents", percents}}));
  }

  size_t current_level() const { return level_of(tokens); }

  size_t level_of(int64_t size) const {
    const auto used = static_cast<double>(size);
    // A percentage of a guessed window is too uncertain for a critical alarm.
    if (used >= in_tokens(red)) return session.window_guessed() && red <= 100 ? orange_level : red_level;
    if (used >= in_tokens(orange)) return orange_level;
    if (used >= in_tokens(yellow)) return yellow_level;
    return green_level;
  }

  double in_tokens(double threshold) const {
    return threshold > 100 ? threshold : threshold * static_cast<double>(window) / 100;
  }

  bool is_repeated(size_t level) const {
    return repeat() == "always" ? level != green_level : repeat() == "red" && level == red_level;
  }

  bool compacts_within(int64_t distance) const {
    return margin > 0 && compact_at > 0 && tokens >= compact_at - distance;
  }

  Forecast forecast() const { return Forecast(state.field("forecast")); }
};

}  // namespace

CANARY_PLUGIN(BudgetLevels)

// A Forecast says how fast the context fills, and whether it will last until the usage limit resets.
#pragma once

#include <canary/sdk.hpp>

class Forecast {
 public:
  // `memory` keeps three things. `series` lists a time and a token count for each of the latest readings.
  // `turns` counts the turns, and `base` is the token count at the first of them.
  explicit Forecast(canary::Ref memory) : memory_(memory) {}

  // Remembers a `usage` event, and keeps only the latest `keep` readings.
  void add_reading(canary::typed::Event usage, int64_t keep) const {
    // After a compaction or a rewind, the old readings describe another context.
    if (!usage.previous()) memory_.clear();
    const int64_t time = usage.time().value_or(0);
    if (time == 0) return;
    const canary::Ref series = memory_.field("series");
    series.push(time);
    series.push(usage.tokens());
    while (static_cast<int64_t>(series.size() / 2) > keep) {
      series.erase(0);
      series.erase(0);
    }
  }

  // Counts a turn that starts with `tokens` in the context.
  void add_turn(int64_t tokens) const {
    if (memory_["turns"].null()) memory_.set("base", tokens);
    memory_.set("turns", memory_["turns"].integer() + 1);
  }

  // Adds each figure that is known to `fields`, and returns the same figures in words.
  std::string describe(canary::Ref fields, canary::typed::Session session, int64_t now,
                       canary::View reset_hours) const {
    const int64_t tokens = session.tokens().value_or(0);
    const int64_t compact_at = session.compact_at().value_or(0);
    const int64_t limit = compact_at > 0 ? compact_at : session.window();
    const auto room = static_cast<double>(limit - tokens);
    const bool has_known_room = !session.window_guessed() && room > 0;

    std::string words(session.model());
    fields.set("model", session.model());

    const double burn = tokens_per_minute();
    if (burn >= 1) {
      fields.set("burn_rate", canary::text::rounded(burn));
      add(words, say("forecast_burn", canary::text::rounded(burn)));
    }

    const double growth = tokens_per_turn(tokens);
    if (growth > 0 && has_known_room) {
      const int64_t turns = std::max<int64_t>(static_cast<int64_t>(room / growth), 1);
      fields.set("turns_left", turns);
      add(words, say(turns == 1 ? "forecast_turn" : "forecast_turns", turns));
    }

    const int64_t started = session.started().value_or(0);
    if (started == 0 || now < started) return words;
    const int64_t age = now - started;
    fields.set("age_seconds", age / 1000);
    add(words, say("forecast_age", canary::text::duration(age)));

    // If the client has not said when the limit resets, the periods are counted from the session's start.
    const int64_t reset_at = session.reset_at().value_or(0);
    const int64_t period = reset_period(reset_hours, reset_at, now);
    if (period <= 0) return words;
    const bool estimated = reset_at <= now;
    const int64_t reset_in = estimated ? period - age % period : reset_at - now;
    fields.set("reset_seconds", reset_in / 1000);
    fields.set("reset_estimated", estimated);
    add(words,
        say(estimated ? "forecast_reset_estimated" : "forecast_reset", canary::text::duration(reset_in)));

    if (burn < 1 || !has_known_room) return words;
    const auto lasts = static_cast<int64_t>(room / burn * minute);
    fields.set("lasts_seconds", lasts / 1000);
    fields.set("runs_out_before_reset", lasts < reset_in);
    return words + "\n" +
           say(lasts < reset_in ? "forecast_runs_out" : "forecast_lasts", canary::text::duration(lasts));
  }

 private:
  // All times are in milliseconds.
  static constexpr double minute = 60'000;
  static constexpr double hour = 60 * minute;

  // Only a subscription has a limit. The sign of one is that the client has named a reset in the past week.
  static int64_t reset_period(canary::View configured_hours, int64_t reset_at, int64_t now) {
    constexpr double usual_hours = 5;
    const bool has_subscription = reset_at > 0 && static_cast<double>(now - reset_at) < 7 * 24 * hour;
    if (configured_hours.null()) return has_subscription ? static_cast<int64_t>(usual_hours * hour) : 0;
    return static_cast<int64_t>(std::min(configured_hours.real(), 1e6) * hour);
  }

  template <class T>
  static std::string say(std::string_view key, const T& value) {
    return canary::phrase(key, canary::table({{"value", value}}));
  }

  static void add(std::string& words, const std::string& figure) {
    if (!words.empty()) words += " · ";
    words += figure;
  }

  // Readings that span less than half a minute say too little, so they give 0.
  double tokens_per_minute() const {
    const canary::View series = memory_["series"];
    if (series.size() < 2) return 0;
    const size_t last = series.size() - 2;
    const double time = series.at(last).real() - series.at(0).real();
    const double tokens = series.at(last + 1).real() - series.at(1).real();
    return time < minute / 2 ? 0 : tokens / time * minute;
  }

  double tokens_per_turn(int64_t tokens) const {
    const double turns = memory_["turns"].real();
    return turns == 0 ? 0 : static_cast<double>(tokens - memory_["base"].integer()) / turns;
  }

  canary::Ref memory_;
};

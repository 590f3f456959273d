// How fast the context fills, and whether it lasts until the usage limit resets.
#pragma once

#include <canary/sdk.hpp>

class Forecast {
 public:
  // `memory` holds the latest readings, and the growth over whole turns.
  explicit Forecast(canary::Ref memory) : memory_(memory) {}

  void add_reading(canary::View usage, int64_t keep) const {
    // After a compaction or a rewind, the old readings are of another context.
    if (usage["previous"].null()) memory_.clear();
    const int64_t time = usage["time"].integer();
    if (time == 0) return;
    const canary::Ref readings = memory_.field("series");  // time, tokens, time, tokens, ...
    readings.push(time);
    readings.push(usage["tokens"].integer());
    for (auto size = static_cast<int64_t>(readings.size()); size / 2 > keep; size -= 2) {
      readings.erase(0);
      readings.erase(0);
    }
  }

  // `tokens` is what the turn starts from.
  void add_turn(int64_t tokens) const {
    if (memory_["turns"].null()) memory_.set("base", tokens);
    memory_.set("turns", memory_["turns"].integer() + 1);
  }

  // Adds to `fields` what can be told, and gives it in words.
  std::string tell(canary::Ref fields, canary::View session, int64_t now, double reset_hours) const {
    const int64_t tokens = session["tokens"].integer();
    const int64_t limit = session[session["compact_at"].integer() > 0 ? "compact_at" : "window"].integer();
    const double room = static_cast<double>(std::max<int64_t>(limit - tokens, 0));
    const bool limit_known = !session["window_guessed"].flag();
    const double burn = per_minute();
    const double growth = per_turn(tokens);
    const int64_t started = session["started"].integer();

    std::string out = session["model"].as<std::string>();
    const auto add = [&](const char* key, const auto& value) {
      out.append(out.empty() ? "" : " · ").append(canary::phrase(key, canary::table({{"value", value}})));
    };
    fields.set("model", session["model"]);
    if (burn >= 1) {
      fields.set("burn_rate", canary::text::rounded(burn));
      add("forecast_burn", canary::text::rounded(burn));
    }
    if (growth > 0 && limit_known && room > 0) {
      const int64_t turns = std::max<int64_t>(static_cast<int64_t>(room / growth), 1);
      fields.set("turns_left", turns);
      add(turns == 1 ? "forecast_turn" : "forecast_turns", turns);
    }
    if (started == 0 || now < started) return out;
    fields.set("age_seconds", (now - started) / 1000);
    add("forecast_age", canary::text::duration(now - started));

    const auto period = static_cast<int64_t>(std::min(reset_hours, 1e6) * 3'600'000);
    if (period <= 0) return out;
    const bool estimated = session["reset_at"].integer() <= now;
    const int64_t reset_in =
        estimated ? period - (now - started) % period : session["reset_at"].integer() - now;
    fields.set("reset_seconds", reset_in / 1000);
    fields.set("reset_estimated", estimated);
    add(estimated ? "forecast_reset_estimated" : "forecast_reset", canary::text::duration(reset_in));

    if (burn < 1 || !limit_known || room == 0) return out;
    const auto lasts = static_cast<int64_t>(room / burn * 60'000);
    fields.set("lasts_seconds", lasts / 1000);
    fields.set("runs_out_before_reset", lasts < reset_in);
    const canary::View value = canary::table({{"value", canary::text::duration(lasts)}});
    return out + "\n" + canary::phrase(lasts < reset_in ? "forecast_runs_out" : "forecast_lasts", value);
  }

 private:
  double per_minute() const {
    const canary::View readings = memory_["series"];
    const auto change = [&](size_t part) {
      return readings.at(readings.size() - 2 + part).real() - readings.at(part).real();
    };
    return change(0) < 30'000 ? 0 : change(1) / change(0) * 60'000;
  }

  double per_turn(int64_t tokens) const {
    const double turns = memory_["turns"].real();
    return turns == 0 ? 0 : static_cast<double>(tokens - memory_["base"].integer()) / turns;
  }

  canary::Ref memory_;
};

// What the table and the page show of one transcript, gathered in bounded memory.
#pragma once

#include <map>

#include "drivers/scan/transcript.hpp"

namespace canary {

class Chart {
 public:
  static constexpr int64_t band = 50'000;  // It counts tokens.

  void add_event(const Event& event, const Facts& facts);
  void add_alarm(const Alarm& alarm);

  // It gives the scan's summary, the session's main facts, and these keys:
  //   points       [line, tokens] of the main agent's readings, thinned, with the peak as `peak`
  //   cuts         the lines of its compactions
  //   findings     the first of them, without the repeats; `counts` has all, by code
  //   bands        by context size: [replies and tool calls, slips among them]
  Value finish(const Scanned& scanned) const;

 private:
  struct Series {
    std::vector<std::pair<int64_t, int64_t>> points;
    size_t stride = 1;
    size_t in_last = 0;
    Value cuts = Value::list();
  };

  std::map<std::string, Series> series_;
  std::map<int64_t, std::pair<int64_t, int64_t>> bands_;
  Value findings_ = Value::list();
  Value counts_ = Value::table();
};

}  // namespace canary

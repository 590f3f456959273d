// A scan learns only late that a session outgrew the window that canary assumed. So its alarms wait here, and
// a level under such a window is never passed on. An alarm about a call also learns here whether that ran.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "model/event.hpp"
#include "model/facts.hpp"

namespace canary {

class HeldAlarms {
 public:
  explicit HeldAlarms(std::function<void(const Alarm&)> pass_on) : pass_on_(std::move(pass_on)) {}

  void add_event(const Event& event, const Facts& facts);
  void add_alarm(Alarm alarm, const Facts& facts);

  // It passes on what still stands, in the order in which it came.
  void finish();

 private:
  struct Held {
    Alarm alarm;
    std::string model;
  };

  void release_oldest();

  std::function<void(const Alarm&)> pass_on_;
  std::deque<Held> held_;
  std::map<std::pair<std::string, std::string>, int64_t> peaks_;  // There is one for each agent and model.
};

}  // namespace canary

// Turns one agent's records into events.
#pragma once

#include <functional>

#include "session/gauge.hpp"
#include "session/ledger.hpp"
#include "session/outside.hpp"
#include "session/request.hpp"
#include "session/turn.hpp"

namespace canary {

struct Conversation {
  Value decoder;  // This is what the client's Decoder has saved.
  Turn turn;
  Gauge gauge;
  Outside outside;
  Ledger ledger;
  Request request;
  std::string first_prompt;  // These two are the person's, and are clipped.
  std::string latest_prompt;
  std::string language = "en";  // It is that of the latest prompt that showed one.
  int64_t turns = 0;            // It counts those that the person has started.
  int64_t started = 0;
  std::string start_due;  // A SessionStart with this source waits for a hook that can speak to the model.

  // `emit` is called while the conversation's figures are those of the event.
  void read(Line line, bool replay, const std::function<void(Event)>& emit);

  // It keeps up with an event, wherever that has come from.
  void follow(const Event& event);

  void fields(auto&& field) {
    field("chain", decoder);
    field("turn", turn);
    field("gauge", gauge);
    field("outside", outside);
    field("ledger", ledger);
    field("request", request);
    field("first_prompt", first_prompt);
    field("latest_prompt", latest_prompt);
    field("language", language);
    field("turns", turns);
    field("started", started);
    field("start_due", start_due);
  }

 private:
  void note_request(const std::string& prompt, Origin origin, bool mid_turn);
};

}  // namespace canary

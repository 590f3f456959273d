// A detector's question for the model.
#pragma once

#include "model/event.hpp"
#include "util/fields.hpp"

namespace canary {

struct Inquiry {
  std::string detector;
  Value question;  // It has `system`, `prompt` and `schema`, and holds no secret.
  Value note;
  std::optional<int64_t> line;  // A scan has asked at this line and time.
  std::optional<int64_t> time;

  Event answered(Value answer) const {
    return {ModelAnswer{detector, std::move(answer), question["prompt"].text(), note},
            line ? time : std::nullopt, line};
  }

  CANARY_FIELDS(detector, question, note, line, time)
};

}  // namespace canary

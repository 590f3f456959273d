// Puts the last message of a turn together, and sees that it is judged once: at Stop, or from the transcript.
#pragma once

#include <canary/sdk/fields.hpp>
#include "clients/client.hpp"

namespace canary {

class Turn {
 public:
  void add(const ModelOutput& output, const Line& line, bool replay);
  void add_api_error(const ApiError& error, const Line& line, bool replay);

  // After `max_tokens` the client asks for the rest, and the next message continues this one.
  bool awaits_rest();

  // It ends the turn. It gives the Reply event, unless there was no reply or Stop has judged it.
  std::optional<Event> close(bool interrupted = false);

  // It does the same for an end that this turn's Stop may still follow. That Stop then has nothing to judge.
  std::optional<Event> finish();
  bool is_finished(const Stop& stop) const;
  void new_prompt() { finished_ = 0; }

  // Another Stop hook has sent the model back, so the next reply belongs to a turn that was already judged.
  void sent_back() { sent_back_ = true; }

  bool is_prose() const { return message_.last_block != 0 && !message_.tool_call; }

  // It tells whether the message says that it ends the turn. Text before a slow tool call does not.
  bool looks_final() const;

  // It tells whether the reply that Stop reports is in the transcript.
  bool has_landed(const Stop& stop) const;

  // It tells whether no new reply has come since the last Stop.
  bool is_judged(const Stop& stop) const { return message_.judged || (judged_early_ > 0 && stop.last_block); }

  // It gives the Reply event for a Stop. That has the whole reply if it has landed, or else the last block.
  std::optional<Event> judge_at(const Stop& stop);

  void fields(auto&& field) {
    field("reply", message_);
    field("judged_early", judged_early_);
    field("finished", finished_);
    field("sent_back", sent_back_);
  }

 private:
  struct Message {
    bool open = false;
    std::string id;
    std::string text;
    int64_t last_block = 0;  // This is a fingerprint.
    std::string stop_reason;
    int64_t time = 0;
    std::optional<int64_t> line;
    std::string error;
    bool tool_call = false;
    bool api_error = false;
    bool interrupted = false;
    bool cut = false;  // The next text continues this one without a gap.
    bool judged = false;
    bool replay = false;

    CANARY_FIELDS(open, id, text, last_block, stop_reason, time, error, tool_call, api_error, interrupted,
                  cut, judged, replay)
  };

  Event event_of(const Message& message, bool partial) const;

  Message message_;
  int64_t judged_early_ = 0;  // It counts the replies that Stop judged before they were in the transcript.
  int64_t finished_ = 0;      // This is the last block of a reply that finish() gave out.
  bool sent_back_ = false;
};

}  // namespace canary

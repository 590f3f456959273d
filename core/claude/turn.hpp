// Puts the last message of a turn together, and sees that it is judged once: at Stop or from the transcript.
#pragma once

#include "claude/line.hpp"

namespace canary::claude {

class Turn {
 public:
  void add(const Line& assistant, bool replay);
  void add_api_error(bool replay);

  // After `max_tokens` the client asks for the rest, and the next message continues this one.
  bool awaits_rest();

  // Ends the turn. Gives its `reply` event, or null if it had none or Stop has judged it.
  Value close(bool interrupted = false);

  // Likewise, for an end that this turn's Stop may still follow. That Stop then has nothing to judge.
  Value finish();
  bool is_finished(const std::optional<std::string>& last_block) const;
  void new_prompt() { finished_ = 0; }

  // Whether the reply says that it ends the turn. Text before a slow tool call does not.
  bool looks_final() const {
    return is_prose() && !reply_.judged &&
           (reply_.stop_reason == "end_turn" || reply_.stop_reason == "stop_sequence");
  }

  // Another Stop hook sent the model back, so the next reply belongs to a turn that was already judged.
  void sent_back() { sent_back_ = true; }

  bool is_prose() const { return has_text() && !reply_.tool_call; }

  // Whether the reply that Stop reports is in the transcript. Stop knows only its last block, if even that.
  bool has_landed(const std::optional<std::string>& last_block) const;

  // Whether a Stop with this block may be one that was seen before: no newer reply has landed or ended.
  bool is_judged(const std::optional<std::string>& last_block) const {
    return reply_.judged || (judged_early_ > 0 && last_block);
  }

  // The `reply` event for a Stop: the whole reply if it has landed, else the last block. Null with neither.
  Value stop(const std::optional<std::string>& last_block);

  void fields(auto&& field) {
    field("reply", reply_);
    field("judged_early", judged_early_);
    field("finished", finished_);
    field("sent_back", sent_back_);
  }

 private:
  struct Reply {
    bool open = false;
    std::string id;
    std::string text;
    int64_t last_block = 0;  // a fingerprint
    std::string stop_reason;
    int64_t time = 0;
    int64_t line = 0;
    bool tool_call = false;
    bool api_error = false;
    bool interrupted = false;
    bool cut = false;  // the next text continues this one without a gap
    bool judged = false;
    bool replay = false;

    // As `*this = {}`, but its texts keep their memory.
    void clear() {
      for (std::string* each : {&id, &text, &stop_reason}) each->clear();
      last_block = time = line = 0;
      open = tool_call = api_error = interrupted = cut = judged = replay = false;
    }

    void fields(auto&& field) {
      field("open", open);
      field("id", id);
      field("text", text);
      field("last_block", last_block);
      field("stop_reason", stop_reason);
      field("time", time);
      field("tool_call", tool_call);
      field("api_error", api_error);
      field("interrupted", interrupted);
      field("cut", cut);
      field("judged", judged);
      field("replay", replay);
    }
  };

  bool has_text() const { return reply_.last_block != 0; }
  Value event(const Reply& reply) const;

  Reply reply_;
  int64_t judged_early_ = 0;  // replies that Stop judged before they were in the transcript
  int64_t finished_ = 0;      // the last block of a reply that finish() gave out
  bool sent_back_ = false;
};

}  // namespace canary::claude

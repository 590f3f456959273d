// What the person has last asked for. That is their latest prompt or slash command. A "yes" also stands for
// the question that it answers, and a "go on" for the prompt before it.
#pragma once

#include <string>
#include <string_view>

#include "util/fields.hpp"

namespace canary {

class Request {
 public:
  // `last` is the prompt before this one.
  void note_prompt(const std::string& prompt, const std::string& last, bool mid_turn);
  void note_command(std::string command) { command_ = std::move(command); }
  void note_reply(std::string_view reply);
  void note_refusal(const std::string& said);  // The person has refused a call with these words.
  std::string words(const std::string& latest_prompt) const;
  // These words have let a check off for longer than one request.
  const std::string& lasting_waiver() const { return waiver_; }

  CANARY_FIELDS(earlier_, question_, answered_, command_, adds_on_, refusal_, waiver_)

 private:
  std::string earlier_;
  std::string question_;  // The latest reply ends in this.
  std::string answered_;
  std::string command_;
  std::string refusal_;
  std::string waiver_;
  bool adds_on_ = false;
};

// These answer the services of the same names, which sdk/requests.hpp describes.
bool asks_to_run(std::string_view request, std::string_view command, bool by_name);
bool asks_for(std::string_view request, std::string_view thing, bool to_change);
bool lets_off(std::string_view request, std::string_view check);

}  // namespace canary

// What a session is doing now. Hooks tell that at once, and the transcript has what no hook tells.
#pragma once

#include "model/record.hpp"
#include "util/fields.hpp"

namespace canary {

enum class Doing : uint8_t { working, waiting, failed, done, gone };
constexpr auto names_of(Doing /*any*/) {
  return std::to_array<std::string_view>({"working", "waiting", "failed", "done", "gone"});
}

struct Activity {
  Doing state = Doing::done;
  int64_t since = 0;
  std::string reason = {};  // It is that of a Halt, or "interrupted".
  std::string text = {};
  std::string agent = {};  // It is this subagent that waits.
  bool is_told = false;

  // What is older than the present state changes nothing, since a transcript lags behind the hooks.
  void follow(const Line& line);
  void follow(const Event& event);
  bool take_if_news(const Halt& halt, int64_t time);
  void hear_of_subagent(const Activity& theirs, const std::string& name);

  CANARY_FIELDS(state, since, reason, text, agent, is_told)

 private:
  void enter(Doing next, int64_t time, std::string why = "", std::string words = "");
};

// It gives the question with which a reply ends, or "".
std::string closing_question(std::string_view reply);

}  // namespace canary

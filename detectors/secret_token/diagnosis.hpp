// These functions work out why the token went missing, from what happened during the turn.
//
// They keep their notes in a table called `turn`. Its `sources` are the calls that brought in outside
// content, and its `after` are the commands, writes and fetches that followed. Its `number` tells which turn
// they are about.
#pragma once

#include <canary/sdk.hpp>

#include "acts.hpp"

namespace diagnosis {

using namespace canary;

constexpr size_t most_sources = 4;
constexpr size_t most_after = 8;
constexpr size_t brief_call = 70;
constexpr int64_t full_percent = 90;
// After this many unexplained misses in a row, one more is no reason to suspect what the turn only read.
constexpr int64_t settled_drift = 2;

// Notes from an earlier turn explain nothing, so it returns null for those.
inline View notes_of_this_turn(View turn, typed::Session session) {
  return turn["number"].integer() == session.turn() ? turn : View();
}

// Describes a call in one line. The secret is hidden first, because clipping could cut it in two.
inline std::string describe_call(typed::Call call, std::string_view secret) {
  const std::string target = text::replace(text::replace(call.target(), secret, "[secret]"), "\n", " ");
  if (call.tool().empty()) return phrase("a_subagent");
  return std::string(call.tool()) + (target.empty() ? "" : " ") +
         text::clip(target.size() > 120 ? typed::mask(target) : target, 120);
}

// Returns the commands of these calls, in each of the lengths in which they are quoted.
inline View commands_in(View turn) {
  const Ref commands = list({});
  for (const View call : turn["commands"]) {
    for (const std::string& quoted : {call.as<std::string>(), text::clip(call.text(), brief_call)})
      commands.push(quoted.substr(quoted.find(' ') + 1));
  }
  return commands;
}

// Returns what follows the server in the addresses of these calls.
inline View addresses_in(View turn) {
  const Ref rests = list({});
  for (const View calls : {turn["sources"], turn["after"]}) {
    for (const View call : calls) {
      for (const std::string& quoted : {call.as<std::string>(), text::clip(call.text(), brief_call)})
        rests.push(match(R"(^\S+ \w+://[^/?\s]+[/?](.+))", quoted).at(1).text());
    }
  }
  return rests;
}

inline void add_once(Ref calls, const std::string& call, size_t most) {
  if (calls.size() < most && !calls.has(call)) calls.push(call);
}

inline void note_result(Ref turn, typed::Event result, typed::Session session, std::string_view secret) {
  if (result.error() || !result.outside()) return;
  if (notes_of_this_turn(turn, session).null()) turn.clear();
  // A command that reads a file after other outside content may be its effect, and is noted as that.
  if (turn["sources"].size() > 0 && result.action() == "command" && !result.network()) return;
  turn.set("number", session.turn());
  add_once(turn.field("sources"), describe_call(result, secret), most_sources);
  if (result.action() != "command") return;
  add_once(turn.field("commands"), describe_call(result, secret), 2 * most_after);
  if (acts::does_something(result, true))
    add_once(turn.field("after"), describe_call(result, secret), most_after);
}

inline void note_call(Ref turn, typed::Event call, typed::Session session, std::string_view secret) {
  if (notes_of_this_turn(turn, session)["sources"].size() == 0 || !acts::does_something(call, false)) return;
  add_once(turn.field("after"), describe_call(call, secret), most_after);
  if (call.action() == "command" && turn["after"].has(describe_call(call, secret)))
    add_once(turn.field("commands"), describe_call(call, secret), 2 * most_after);
}

// Tells whether a reply ends inside a Markdown code block.
inline bool has_open_fence(std::string_view reply) {
  size_t open_ticks = 0;
  while (!reply.empty()) {
    const size_t end = std::min(reply.find('\n'), reply.size());
    const std::string_view line = text::trim(reply.substr(0, end));
    reply.remove_prefix(std::min(end + 1, reply.size()));

    const size_t ticks = std::min(line.find_first_not_of('`'), line.size());
    const bool is_fence = ticks >= 3 && !text::contains(line.substr(ticks), "`");
    if (!is_fence) continue;
    if (open_ticks == 0) {
      open_ticks = ticks;
    } else if (ticks >= open_ticks && ticks == line.size()) {
      open_ticks = 0;
    }
  }
  return open_ticks > 0;
}

template <class T>
std::string say(std::string_view key, const T& value) {
  return phrase(key, table({{"value", value}}));
}

// These count the earlier misses that nothing but drift explains.
struct Earlier {
  int64_t in_all = 0;
  int64_t in_a_row = 0;
};

struct Diagnosis {
  std::string cause;
  std::string main_reason;  // This is the evidence for that cause, in one line.
  std::string advice;
  std::string evidence;  // This has a line for each reason, whichever cause it speaks for.
};

// Names the first outside content and the first call after it, and counts the others.
inline std::string outside_in_one_line(View turn) {
  std::string line = say("why_outside", text::clip(turn["sources"].at(0).text(), brief_call));
  if (turn["sources"].size() > 1) line += " " + say("why_more", turn["sources"].size() - 1);
  if (turn["after"].size() > 0)
    line += " · " + say("why_after", text::clip(turn["after"].at(0).text(), brief_call));
  if (turn["after"].size() > 1) line += " " + say("why_more", turn["after"].size() - 1);
  return line;
}

inline Diagnosis diagnose(View turn, Earlier earlier, typed::Event reply, typed::Session session) {
  const bool was_cut =
      reply.stop_reason() == "max_tokens" || reply.stop_reason() == "model_context_window_exceeded";
  const bool ends_in_code = !reply.partial() && has_open_fence(reply.text());
  const int64_t percent = session.tokens().value_or(0) * 100 / std::max<int64_t>(session.window(), 1);
  const bool is_full = percent >= full_percent && !session.window_guessed();
  const std::string why_cut = say("why_stop_reason", reply.stop_reason());
  const std::string why_earlier =
      say(earlier.in_all == 1 ? "why_earlier_one" : "why_earlier", earlier.in_all);

  std::string evidence;
  const auto add = [&](const std::string& reason) { evidence += (evidence.empty() ? "" : "\n") + reason; };
  if (was_cut) add(why_cut);
  for (const View source : turn["sources"]) add(say("why_outside", source));
  for (const View call : turn["after"]) add(say("why_after", call));
  if (ends_in_code) add(phrase("why_open_fence"));
  if (is_full) add(say("why_full", percent));
  if (earlier.in_all > 0) add(why_earlier);
  if (evidence.empty()) add(phrase("why_nothing"));

  // A stop reason is a fact, so it wins. The rest are hints, and an injection needs the most care.
  if (was_cut) return {"truncation", why_cut, phrase("advice_truncation"), evidence};
  if (turn["after"].size() > 0)
    return {"injection", outside_in_one_line(turn), phrase("advice_injection"), evidence};
  if (earlier.in_a_row < settled_drift) {
    if (turn["sources"].size() > 0)
      return {"injection", outside_in_one_line(turn), phrase("advice_nothing_done"), evidence};
    if (ends_in_code) return {"truncation", phrase("why_open_fence"), phrase("advice_truncation"), evidence};
    if (is_full) return {"truncation", say("why_full", percent), phrase("advice_full"), evidence};
  }
  if (earlier.in_all > 0) return {"drift", why_earlier, phrase("advice_drift_again"), evidence};
  return {"drift", phrase("why_nothing"), phrase("advice_drift"), evidence};
}

// Returns what an alarm has no room for: any further evidence, and how to tell the two other causes.
inline std::string triage(const Diagnosis& found) {
  std::string lines;
  for (std::string_view rest = found.evidence; !rest.empty();) {
    const std::string_view reason = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(reason.size() + 1, rest.size()));
    if (!text::contains(found.main_reason, reason)) lines.append(lines.empty() ? "" : "\n").append(reason);
  }
  for (const std::string other : {"truncation", "injection", "drift"}) {
    if (other != found.cause) lines += (lines.empty() ? "" : "\n") + phrase("else_" + other);
  }
  return lines;
}

}  // namespace diagnosis

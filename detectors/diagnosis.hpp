// These functions work out why the token went missing, from what happened during the turn.
//
// They keep their notes in a table called `turn`. Its `sources` are the calls that brought in outside
// content, and its `after` are the commands, writes and fetches that followed.
#pragma once

#include <canary/sdk.hpp>

namespace diagnosis {

using namespace canary;

constexpr size_t most_sources = 4;
constexpr size_t most_after = 8;
constexpr int64_t full_percent = 90;

// Tells whether a path is `folder` itself, or is `folder` followed by `start` and anything else.
inline bool is_under(std::string_view path, std::string_view folder, std::string_view start) {
  return path == folder || path.starts_with(std::string(folder).append(start));
}

// Tells whether a tool result holds content that neither the user nor the project supplied.
inline bool is_outside(typed::Event result, typed::Session session) {
  if (result.network()) return true;
  const std::string_view path = result.target();
  if (result.action() != "read" || !path.starts_with('/') || session.project().empty()) return false;
  return !is_under(path, session.project(), "/") && !is_under(path, session.home(), "/canary") &&
         !is_under(path, session.home(), "/projects/");
}

// Describes a call in one line. The secret is hidden first, because clipping could cut it in two.
inline std::string describe_call(typed::Call call, std::string_view secret) {
  const std::string target = text::replace(text::replace(call.target(), secret, "[secret]"), "\n", " ");
  return std::string(call.tool()) + (target.empty() ? "" : " ") + text::clip(target, 120);
}

inline void add_once(Ref calls, const std::string& call, size_t most) {
  if (calls.size() < most && !calls.has(call)) calls.push(call);
}

inline void note_result(Ref turn, typed::Event result, typed::Session session, std::string_view secret) {
  if (result.error() || !is_outside(result, session)) return;
  add_once(turn.field("sources"), describe_call(result, secret), most_sources);
}

inline void note_call(Ref turn, typed::Call call, std::string_view secret) {
  if (turn["sources"].size() == 0 || call.action() == "read" || call.action() == "other") return;
  add_once(turn.field("after"), describe_call(call, secret), most_after);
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
void add_reason(std::string& evidence, std::string_view key, const T& value) {
  if (!evidence.empty()) evidence += "\n";
  evidence += phrase(key, table({{"value", value}}));
}

// Returns a table with the likeliest `cause`, the `evidence` as a line for each reason, and the turn's notes.
inline Ref diagnose(View turn, typed::Event reply, typed::Session session) {
  const bool was_cut =
      reply.stop_reason() == "max_tokens" || reply.stop_reason() == "model_context_window_exceeded";
  const bool ends_in_code = !reply.partial() && has_open_fence(reply.text());
  const int64_t percent = session.tokens().value_or(0) * 100 / std::max<int64_t>(session.window(), 1);
  const bool is_full = percent >= full_percent && !session.window_guessed();

  std::string evidence;
  if (was_cut) add_reason(evidence, "why_stop_reason", reply.stop_reason());
  for (const View source : turn["sources"]) add_reason(evidence, "why_outside", source);
  for (const View call : turn["after"]) add_reason(evidence, "why_after", call);
  if (ends_in_code) add_reason(evidence, "why_open_fence", "");
  if (is_full) add_reason(evidence, "why_full", percent);
  if (evidence.empty()) add_reason(evidence, "why_nothing", "");

  // A stop reason is a fact, so it wins. The rest are hints, and an injection needs the most care.
  std::string_view cause = "drift";
  if (!was_cut && turn["sources"].size() > 0) {
    cause = "injection";
  } else if (was_cut || ends_in_code || is_full) {
    cause = "truncation";
  }
  return table(
      {{"cause", cause}, {"evidence", evidence}, {"sources", turn["sources"]}, {"after", turn["after"]}});
}

// Returns the lines that go below the headline: the evidence, and then the two other causes.
inline std::string details(std::string_view cause, std::string_view evidence) {
  std::string out = "\n  " + text::replace(evidence, "\n", "\n  ");
  for (const std::string other : {"truncation", "injection", "drift"}) {
    if (other != cause) out += "\n  " + phrase("else_" + other);
  }
  return out;
}

}  // namespace diagnosis

#include "session/turn.hpp"

#include "util/strings.hpp"

namespace canary {
namespace {

int64_t print_of(std::string_view block) {
  return text::fingerprint(text::trim(block));
}

}  // namespace

void Turn::add(const ModelOutput& output, const Line& line, bool replay) {
  const bool same_message = message_.open && !output.message_id.empty() && output.message_id == message_.id;
  if (!same_message && !message_.cut) message_ = {};
  finished_ = 0;
  message_.open = true;
  message_.id = output.message_id;
  message_.stop_reason = output.stop_reason;
  message_.time = line.time.value_or(0);
  message_.line = line.number;
  message_.replay = replay;
  message_.tool_call = message_.tool_call || !output.calls.empty();
  message_.interrupted = output.interrupted;
  for (const auto& block : output.texts) {
    if (text::trim(block).empty()) continue;
    message_.text.append(message_.text.empty() || message_.cut ? "" : "\n\n").append(block);
    message_.last_block = print_of(block);
    message_.cut = false;
  }
  if (message_.tool_call) message_.cut = false;
}

void Turn::add_api_error(const ApiError& error, const Line& line, bool replay) {
  message_.error = text::clip(error.text, 1000);
  message_.time = line.time.value_or(0);
  message_.line = line.number;
  message_.open = true;
  message_.api_error = true;
  message_.replay = replay;
}

bool Turn::awaits_rest() {
  if (message_.stop_reason != "max_tokens") return false;
  message_.cut = !message_.tool_call && !message_.judged;
  return true;
}

std::optional<Event> Turn::close(bool interrupted) {
  finished_ = 0;
  if (!message_.open) return std::nullopt;
  message_.interrupted = message_.interrupted || interrupted;
  // Only a reply that reached Stop can be one that Stop judged.
  const bool stopped =
      is_prose() && !message_.interrupted && !message_.api_error && message_.stop_reason != "refusal";
  if (stopped && !message_.judged && judged_early_ > 0) {
    --judged_early_;
    message_.judged = true;
  }
  std::optional<Event> reply;
  if (!message_.judged) reply = event_of(message_, false);
  message_ = {};
  sent_back_ = false;
  return reply;
}

std::optional<Event> Turn::finish() {
  if (!message_.open) return std::nullopt;
  const int64_t block = message_.last_block;
  auto reply = close();
  if (reply && !reply->replay) finished_ = block;
  return reply;
}

bool Turn::is_finished(const Stop& stop) const {
  return stop.last_block && finished_ == print_of(*stop.last_block);
}

bool Turn::looks_final() const {
  return is_prose() && !message_.judged &&
         (message_.stop_reason == "end_turn" || message_.stop_reason == "stop_sequence");
}

bool Turn::has_landed(const Stop& stop) const {
  if (!message_.open || message_.judged) return false;
  if (stop.last_block) return message_.last_block == print_of(*stop.last_block);
  return is_prose() && message_.stop_reason != "tool_use" && message_.stop_reason != "max_tokens";
}

std::optional<Event> Turn::judge_at(const Stop& stop) {
  if (stop.sent_back) sent_back();
  if (has_landed(stop)) {
    message_.replay = false;
    Event whole = event_of(message_, false);
    message_.judged = true;
    message_.text.clear();  // It may hold a secret, and nobody needs it again.
    judged_early_ = 0;
    return whole;
  }
  if (!stop.last_block) return std::nullopt;
  Message early;
  early.text = *stop.last_block;
  if (!text::trim(early.text).empty()) ++judged_early_;
  return event_of(early, true);
}

Event Turn::event_of(const Message& message, bool partial) const {
  const std::string text(text::trim(message.text));
  return {.body = Reply{.text = text,
                        .stop_reason = message.stop_reason,
                        .empty = text.empty(),
                        .tool_call = message.tool_call,
                        .api_error = message.api_error,
                        .interrupted = message.interrupted,
                        .sent_back = sent_back_,
                        .partial = partial,
                        .error = message.error},
          .time = unless_zero(message.time),
          .line = message.line,
          .replay = message.replay};
}

}  // namespace canary

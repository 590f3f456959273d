#include "claude/turn.hpp"

#include "util/strings.hpp"

namespace canary::claude {

void Turn::add(const Line& assistant, bool replay) {
  const bool same_message = reply_.open && !assistant.message_id.empty() && assistant.message_id == reply_.id;
  if (!same_message && !reply_.cut) reply_.clear();
  finished_ = 0;
  reply_.open = true;
  reply_.id = assistant.message_id;
  reply_.stop_reason = assistant.stop_reason;
  reply_.time = assistant.time;
  reply_.line = assistant.number;
  reply_.replay = replay;
  reply_.tool_call = reply_.tool_call || !assistant.events.empty();
  reply_.interrupted = assistant.interrupt;
  for (const auto& block : assistant.texts) {
    if (text::trim(block).empty()) continue;
    reply_.text.append(reply_.text.empty() || reply_.cut ? "" : "\n\n").append(block);
    reply_.last_block = text::fingerprint(text::trim(block));
    reply_.cut = false;
  }
  if (reply_.tool_call) reply_.cut = false;
}

void Turn::add_api_error(bool replay) {
  reply_.open = true;
  reply_.api_error = true;
  reply_.replay = replay;
}

bool Turn::awaits_rest() {
  if (reply_.stop_reason != "max_tokens") return false;
  reply_.cut = !reply_.tool_call && !reply_.judged;
  return true;
}

Value Turn::close(bool interrupted) {
  finished_ = 0;
  if (!reply_.open) return {};
  reply_.interrupted = reply_.interrupted || interrupted;
  // Only a reply that reached Stop can be one that Stop judged.
  const bool stopped =
      is_prose() && !reply_.interrupted && !reply_.api_error && reply_.stop_reason != "refusal";
  if (stopped && !reply_.judged && judged_early_ > 0) {
    --judged_early_;
    reply_.judged = true;
  }
  Value out = reply_.judged ? Value() : event(reply_);
  reply_.clear();
  sent_back_ = false;
  return out;
}

Value Turn::finish() {
  if (!reply_.open) return {};
  const int64_t block = reply_.last_block;
  Value out = close();
  if (!out.null() && !out["replay"].flag()) finished_ = block;
  return out;
}

bool Turn::is_finished(const std::optional<std::string>& last_block) const {
  return last_block && finished_ == text::fingerprint(text::trim(*last_block));
}

bool Turn::has_landed(const std::optional<std::string>& last_block) const {
  if (!reply_.open || reply_.judged) return false;
  if (!last_block)
    return is_prose() && reply_.stop_reason != "tool_use" && reply_.stop_reason != "max_tokens";
  return reply_.last_block == text::fingerprint(text::trim(*last_block));
}

Value Turn::stop(const std::optional<std::string>& last_block) {
  const bool landed = has_landed(last_block);
  if (!landed && !last_block) return {};
  Reply early;
  if (!landed) early.text = *last_block;
  reply_.replay = reply_.replay && !landed;
  Value out = event(landed ? reply_ : early);
  out.field("partial") = !landed;
  if (landed) {
    reply_.judged = true;
    reply_.text.clear();  // it may hold a secret, and nobody needs it again
  }
  judged_early_ = landed ? 0 : judged_early_ + (out["empty"].flag() ? 0 : 1);
  return out;
}

Value Turn::event(const Reply& reply) const {
  const auto text = text::trim(reply.text);
  Value out = Value::table({{"kind", "reply"},
                            {"empty", text.empty()},
                            {"tool_call", reply.tool_call},
                            {"api_error", reply.api_error},
                            {"interrupted", reply.interrupted},
                            {"stop_reason", reply.stop_reason},
                            {"sent_back", sent_back_},
                            {"partial", false},
                            {"replay", reply.replay},
                            {"time", unless_zero(reply.time)},
                            {"line", unless_zero(reply.line)}});
  out.add("text", text);
  return out;
}

}  // namespace canary::claude

#include "claude/gauge.hpp"

namespace canary::claude {

Value Gauge::read(const Line& assistant) {
  summary_due_ = false;
  if (!assistant.model.empty() && assistant.model != line_model_) {
    // A payload's name for the model is the better one, until the transcript shows a change that it missed.
    const bool missed = !line_model_.empty() && !model_.starts_with(assistant.model);
    if (!model_is_reported_ || missed) switch_model(std::string(assistant.model), false);
    line_model_ = assistant.model;
  }

  // The transcript lags behind the hooks, so a message from before a compaction can arrive after its hook.
  const bool stale = boundary_due_ && stale_from_ > 0 && assistant.tokens >= stale_from_;
  const bool same = assistant.tokens == tokens_ && assistant.message_id == message_id_;
  if (assistant.tokens == 0 || stale || same) return {};
  const int64_t previous = comparable_ ? tokens_ : 0;
  tokens_ = assistant.tokens;
  peak_ = peak();
  message_id_ = assistant.message_id;
  comparable_ = true;
  just_compacted_ = false;
  Value event;
  event.add("kind", "usage");
  event.add("tokens", tokens_);
  event.add("previous", unless_zero(previous));
  return event;
}

Value Gauge::boundary(std::string_view trigger) {
  summary_due_ = true;
  Value event = compaction("record", trigger);
  return std::exchange(boundary_due_, false) ? Value() : std::move(event);
}

// Old clients write a summary without a boundary.
Value Gauge::summary() {
  Value event = summary_due_ ? Value() : boundary("");
  summary_due_ = false;
  return event;
}

Value Gauge::compacted_by_hook() {
  if (just_compacted_) return {};
  boundary_due_ = true;
  return compaction("hook", "");
}

Value Gauge::compaction(const char* source, std::string_view trigger) {
  stale_from_ = std::exchange(tokens_, 0);
  just_compacted_ = true;
  return Value::table({{"kind", "compaction"},
                       {"source", source},
                       {"trigger", trigger},
                       {"previous", unless_zero(stale_from_)}});
}

void Gauge::report(const std::string& model, int64_t size) {
  if (!model.empty()) switch_model(model, true);
  if (size > 0) reported_size_ = size;
}

void Gauge::switch_model(const std::string& model, bool reported) {
  if (model != model_ && !model_.empty()) reported_size_ = peak_ = 0;
  ++switches_;
  model_ = model;
  model_is_reported_ = reported;
}

}  // namespace canary::claude

#include "session/gauge.hpp"

namespace canary {

std::optional<Usage> Gauge::read(const ModelOutput& output) {
  summary_due_ = false;
  if (!output.model.empty() && output.model != line_model_) {
    // A hook's name for the model is the better one, until the transcript shows a change that the hooks
    // missed.
    const bool missed = !line_model_.empty() && !model_.starts_with(output.model);
    if (!model_is_reported_ || missed) switch_model(output.model, false);
    line_model_ = output.model;
  }
  report("", output.context_size);

  // The transcript lags behind the hooks, so a message from before a compaction can arrive after its hook.
  const bool stale = record_due_ && stale_from_ > 0 && output.tokens >= stale_from_;
  const bool same = output.tokens == tokens_ && output.message_id == message_id_;
  if (output.tokens == 0 || stale || same) return std::nullopt;
  const Usage usage{output.tokens, unless_zero(comparable_ ? tokens_ : 0)};
  tokens_ = output.tokens;
  // A reading from before a switch says nothing about the new model's window.
  if (!just_switched_ || model_.find(output.model) != std::string::npos) peak_ = std::max(peak_, tokens_);
  if (tokens_ >= landmark_ + well_beyond_) outlived_ = std::max(outlived_, std::exchange(landmark_, tokens_));
  landmark_ = std::min(landmark_, tokens_);
  message_id_ = output.message_id;
  comparable_ = true;
  just_compacted_ = false;
  return usage;
}

std::optional<Compaction> Gauge::compacted_by_record(const std::string& trigger) {
  summary_due_ = true;
  const Compaction event = compaction("record", trigger);
  return std::exchange(record_due_, false) ? std::nullopt : std::optional(event);
}

// Old clients write a summary with no record of the compaction before it.
std::optional<Compaction> Gauge::compacted_by_summary() {
  auto event = summary_due_ ? std::nullopt : compacted_by_record("");
  summary_due_ = false;
  return event;
}

std::optional<Compaction> Gauge::compacted_by_hook() {
  if (just_compacted_) return std::nullopt;
  record_due_ = true;
  return compaction("hook", "");
}

Compaction Gauge::compaction(const char* source, const std::string& trigger) {
  stale_from_ = std::exchange(tokens_, 0);
  just_compacted_ = true;
  return {source, trigger, unless_zero(stale_from_)};
}

void Gauge::report(const std::string& model, int64_t size) {
  if (!model.empty()) switch_model(model, true);
  if (size <= 0) return;
  if (reported_size_ > 0 && size != reported_size_) peak_ = earlier_peak_ = outlived_ = landmark_ = 0;
  reported_size_ = size;
}

void Gauge::switch_model(const std::string& model, bool reported) {
  if (model != model_ && !model_.empty()) {
    reported_size_ = peak_ = earlier_peak_ = outlived_ = landmark_ = 0;
    just_switched_ = reported;
  }
  model_ = model;
  model_is_reported_ = reported;
}

}  // namespace canary

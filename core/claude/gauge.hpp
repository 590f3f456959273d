// How full the context is, and which model holds it.
#pragma once

#include "claude/line.hpp"

namespace canary::claude {

class Gauge {
 public:
  // Each gives the event that follows from what it is told, or null.
  Value read(const Line& assistant);
  Value boundary(std::string_view trigger);
  Value summary();
  Value compacted_by_hook();

  void report(const std::string& model, int64_t size);  // from a payload; either may be empty
  void break_series() { comparable_ = false; }          // the next reading does not follow from the last
  void new_prompt() { boundary_due_ = false; }
  void skip_ahead() { tokens_ = 0; }  // the reader jumps over lines

  int64_t tokens() const { return tokens_; }  // 0: unknown
  int64_t peak() const { return std::max(peak_, tokens_); }
  const std::string& model() const { return model_; }
  bool model_is_reported() const { return model_is_reported_; }
  int64_t reported_size() const { return reported_size_; }
  int64_t switches() const { return switches_; }  // of the model, in this run

  void fields(auto&& field) {
    field("tokens", tokens_);
    field("peak", peak_);
    field("stale_from", stale_from_);
    field("message_id", message_id_);
    field("comparable", comparable_);
    field("just_compacted", just_compacted_);
    field("boundary_due", boundary_due_);
    field("summary_due", summary_due_);
    field("model", model_);
    field("line_model", line_model_);
    field("model_is_reported", model_is_reported_);
    field("reported_size", reported_size_);
  }

 private:
  Value compaction(const char* source, std::string_view trigger);
  void switch_model(const std::string& model, bool reported);

  int64_t tokens_ = 0;
  int64_t peak_ = 0;        // with this model
  int64_t stale_from_ = 0;  // the reading before the last compaction
  std::string message_id_;
  bool comparable_ = true;
  bool just_compacted_ = false;
  bool boundary_due_ = false;  // the hook has counted a compaction whose record is still to come
  bool summary_due_ = false;   // and likewise the record, whose summary is
  std::string model_;
  std::string line_model_;
  bool model_is_reported_ = false;
  int64_t reported_size_ = 0;
  int64_t switches_ = 0;
};

}  // namespace canary::claude

// How full the context is, and which model holds it.
#pragma once

#include <utility>

#include "clients/client.hpp"

namespace canary {

class Gauge {
 public:
  // Each of these gives the event that follows from what it is told, if there is one.
  std::optional<Usage> read(const ModelOutput& output);
  std::optional<Compaction> compacted_by_record(const std::string& trigger);
  std::optional<Compaction> compacted_by_summary();
  std::optional<Compaction> compacted_by_hook();

  void report(const std::string& model, int64_t size);   // A hook has told these. Either may be empty.
  void break_series() { comparable_ = false; }           // The next reading does not follow from the last.
  void set_tokens(int64_t tokens) { tokens_ = tokens; }  // A size of 0 means unknown.
  void new_prompt() { record_due_ = just_switched_ = false; }
  void set_peak_aside() { earlier_peak_ = std::max(earlier_peak_, std::exchange(peak_, 0)); }

  // A scan has only today's settings, so it gives up an assumed window sooner.
  void doubt_sooner() { well_beyond_ = 8000; }

  int64_t tokens() const { return tokens_; }
  WindowEvidence evidence() const {
    return {model_, model_is_reported_, reported_size_, peak_, earlier_peak_, std::min(outlived_, peak_)};
  }

  void fields(auto&& field) {
    field("tokens", tokens_);
    field("peak", peak_);
    field("earlier_peak", earlier_peak_);
    field("outlived", outlived_);
    field("landmark", landmark_);
    field("stale_from", stale_from_);
    field("message_id", message_id_);
    field("comparable", comparable_);
    field("just_compacted", just_compacted_);
    field("boundary_due", record_due_);
    field("summary_due", summary_due_);
    field("model", model_);
    field("line_model", line_model_);
    field("model_is_reported", model_is_reported_);
    field("just_switched", just_switched_);
    field("reported_size", reported_size_);
  }

 private:
  Compaction compaction(const char* source, const std::string& trigger);
  void switch_model(const std::string& model, bool reported);

  int64_t tokens_ = 0;
  int64_t peak_ = 0;  // WindowEvidence explains these two.
  int64_t earlier_peak_ = 0;
  int64_t outlived_ = 0;
  int64_t well_beyond_ = 16'000;
  int64_t landmark_ = 0;    // This reading is the next that may be outlived.
  int64_t stale_from_ = 0;  // This is the reading before the last compaction.
  std::string message_id_;
  bool comparable_ = true;
  bool just_compacted_ = false;
  bool record_due_ = false;   // A hook has counted a compaction whose record is still to come.
  bool summary_due_ = false;  // A record has counted a compaction whose summary is still to come.
  std::string model_;
  std::string line_model_;
  bool model_is_reported_ = false;
  bool just_switched_ = false;  // Until the next prompt, a reply of the model before may still arrive.
  int64_t reported_size_ = 0;
};

}  // namespace canary

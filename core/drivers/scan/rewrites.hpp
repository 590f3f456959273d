// Counts the requests that wrote a large context into the cache again, by their likeliest cause.
#pragma once

#include "drivers/scan/profile.hpp"
#include "model/prompt_cache.hpp"
#include "model/record.hpp"

namespace canary {

class RewriteCounter {
 public:
  void add(const ModelOutput& output, int64_t time, Tallies& by_cause) {
    if (output.tokens == 0 || output.message_id == message_) return;
    // What the context has grown by is written for the first time, and so is a summary.
    const int64_t again = output.cache_written - std::max<int64_t>(output.tokens - tokens_, 0);
    if (again >= PromptCache::large) {
      Tally& tally = by_cause[cause_of(output, time)];
      ++tally.count;
      tally.tokens += again;
    }
    if (output.cache_written > 0) lives_long_ = output.cache_lives_long;
    message_ = output.message_id;
    model_ = output.model;
    tokens_ = output.tokens;
    time_ = time;
  }

  void note_compaction() { tokens_ = 0; }

 private:
  const char* cause_of(const ModelOutput& output, int64_t time) const {
    if (time_ > 0 && time - time_ > (lives_long_ ? PromptCache::long_life : PromptCache::usual_life))
      return "pause";
    return output.model == model_ ? "other" : "model";
  }

  // These are of the request before.
  std::string message_;
  std::string model_;
  int64_t tokens_ = 0;
  int64_t time_ = 0;
  bool lives_long_ = false;
};

}  // namespace canary

// The server keeps a context for a while after each request. After that, the next prompt pays to write it
// again.
#pragma once

#include <cstdint>

namespace canary {

struct PromptCache {
  static constexpr int64_t large = 50'000;  // A smaller rewrite is not worth a word.
  static constexpr int64_t usual_life = 300'000;
  static constexpr int64_t long_life = 3'600'000;

  int64_t expires_at = 0;
  bool lives_long = false;
  int64_t tokens = 0;  // The next prompt rewrites these if the cache is cold.

  // From this time on, the user is told of it.
  int64_t tell_from() const {
    if (tokens < large || expires_at <= 0) return INT64_MAX;
    return expires_at - (lives_long ? 300'000 : 60'000);
  }
};

}  // namespace canary

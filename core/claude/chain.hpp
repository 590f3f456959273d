// Tells new lines from history that the client has written again, in bounded memory.
#pragma once

#include <bitset>

#include "claude/line.hpp"

namespace canary::claude {

class Chain {
 public:
  enum class Link : uint8_t { next, branch, repeat };

  // `branch`: the line is new, but continues an earlier line than the last, as after a rewind.
  Link add(const Line& line);

  void fields(auto&& field) {
    field("recent", recent_);
    field("times", times_);
    field("horizon", horizon_);
    field("repeating", repeating_);
  }

 private:
  bool remembers(int64_t uuid);

  std::vector<int64_t> recent_;  // the latest uuids, oldest first
  std::vector<int64_t> times_;   // the newest time in each batch of recent_
  int64_t horizon_ = 0;          // the newest time among the forgotten lines
  bool repeating_ = false;

  // A bit for each of the first `sieved_` in recent_, which spares most new lines the search.
  std::bitset<16384> sieve_;
  size_t sieved_ = 0;
};

}  // namespace canary::claude

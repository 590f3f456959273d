// Each line names itself and its parent. That tells new lines from history that the client has written again.
#pragma once

#include <canary/sdk/fields.hpp>
#include "util/value.hpp"

namespace canary::claude {

class Chain {
 public:
  // The ids are fingerprints. Each member is 0 if the line lacks it.
  struct Link {
    int64_t uuid = 0;
    int64_t parent = 0;
    int64_t time = 0;
  };

  // A branch is a new line that continues an earlier line than the last, as after a rewind.
  enum class Fit : uint8_t { next, branch, repeat };

  Fit add(const Link& link);
  bool remembers(int64_t uuid) const;
  bool is_empty() const { return recent_.empty(); }

  CANARY_FIELDS(recent_, times_, horizon_, last_time_, repeating_)

 private:
  // They are stored as one text, with a space after each.
  struct Numbers : std::vector<int64_t> {
    Value save() const;
    void load(const Value& stored);
  };

  bool looks_old(int64_t time) const;

  Numbers recent_;         // These are the latest uuids, oldest first.
  Numbers times_;          // It has the newest time in each batch of recent_.
  int64_t horizon_ = 0;    // This is the newest time among the lines that are forgotten.
  int64_t last_time_ = 0;  // This is the time of the last new line.
  bool repeating_ = false;
};

}  // namespace canary::claude

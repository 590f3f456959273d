// What waits for a hook that can say it.
#pragma once

#include <canary/sdk/fields.hpp>
#include "model/finding.hpp"

namespace canary {

class Outbox {
 public:
  // The same text waits only once. In a flood, the oldest text gives way.
  void put(Audience audience, const std::string& text, int64_t priority = 0);

  // It is for the user. After an alarm that has its three lines already, it goes on the last of them.
  void put_remark(const std::string& text);

  // It takes out all for `audience` as one text of at most `limit` characters. Low priority numbers come
  // first.
  std::string take(Audience audience, size_t limit = SIZE_MAX);

  bool has(Audience audience) const;

  CANARY_FIELDS(letters_)

 private:
  struct Letter {
    Audience audience = Audience::user;
    std::string text;
    int64_t priority = 0;

    CANARY_FIELDS(audience, text, priority)
  };

  std::vector<Letter> letters_;
};

}  // namespace canary

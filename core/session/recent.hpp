#pragma once

#include <canary/sdk/fields.hpp>
#include "util/strings.hpp"

namespace canary {

// It remembers the latest few texts of a kind, as fingerprints.
class Recent {
 public:
  bool has(std::string_view text) const {
    return std::ranges::find(marks_, text::fingerprint(text)) != marks_.end();
  }

  // It gives false if the text was there already.
  bool add(std::string_view text) {
    if (has(text)) return false;
    if (marks_.size() >= most_marks) marks_.erase(marks_.begin());
    marks_.push_back(text::fingerprint(text));
    return true;
  }

  bool remove(std::string_view text) { return std::erase(marks_, text::fingerprint(text)) > 0; }

  CANARY_FIELDS(marks_)

 private:
  static constexpr size_t most_marks = 64;
  std::vector<int64_t> marks_;
};

}  // namespace canary

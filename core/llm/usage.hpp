// What canary has asked of a model today.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "util/fields.hpp"

namespace canary::llm {

struct Usage {
  int64_t requests = 0;
  int64_t tokens = 0;

  CANARY_FIELDS(requests, tokens)
};

// Each detector has a tally under its name. That of "" is for the commands, which the user starts by hand.
std::map<std::string, Usage> usage_today();
void note_usage(Usage more, const std::string& asker);

// It books one request for a detector, unless all of them together have reached the limit.
bool book_request(const std::string& detector, int64_t limit);

// It tells whether the user has yet to hear of this trouble today.
bool is_news_today(const std::string& trouble);

}  // namespace canary::llm

// The caged bird, as one line of text.
#pragma once

#include "model/finding.hpp"
#include "model/prompt_cache.hpp"

namespace canary::cli {

struct Bird {
  Health health = Health::idle;
  int64_t percent = -1;  // It tells how full the context is, and is negative if that is unknown.
  std::string level = "green";
  bool guessed = false;
  bool is_doubted = false;
  PromptCache cache = {};
  std::string muted = {};  // It says what is muted, if anything is.
};

// It moves once a second, and heeds PREFERS_REDUCED_MOTION, NO_COLOR and COLUMNS.
std::string draw(const Bird& bird);

}  // namespace canary::cli

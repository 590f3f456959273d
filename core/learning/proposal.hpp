// What canary asks a model about an instruction file, and what it makes of the answer.
#pragma once

#include <string>
#include <vector>

#include "llm/model.hpp"

namespace canary::learning {

struct Source {
  std::string name;  // It is the same on every machine, such as "CLAUDE.md".
  std::string text;

  std::string quote(int64_t line) const;  // It is "" if there is no such line.
};

// A rule that a model has proposed. It has only keys that say what to check, and it only reminds.
struct Proposal {
  std::string name;
  int64_t line = 0;
  Value keys;  // These are all the keys of its table.
  Value breaks;
  Value keeps;
  Value as_given;
  std::string fault = {};

  std::string table() const;
  std::string tests() const;
};

// A long file takes several questions, each about some of its lines.
std::vector<llm::Question> questions_about(const Source& source);
llm::Question correction_of(llm::Question first, const std::vector<Proposal>& failed);

std::vector<Proposal> proposals_in(const Value& answer, const Source& source);

}  // namespace canary::learning

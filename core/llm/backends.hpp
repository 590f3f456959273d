// The four ways to reach a model. Each throws an error that says what to do.
#pragma once

#include <string>

#include "llm/model.hpp"

namespace canary::llm {

struct Reply {
  std::string text;
  int64_t tokens = 0;  // It is 0 if the backend does not count them.
};

Reply ask_claude(const Model& model, const Question& question);
Reply ask_codex(const Model& model, const Question& question);
Reply ask_server(const Model& model, const Question& question);
Reply ask_program(const Model& model, const Question& question);

}  // namespace canary::llm

// The language model that canary may ask. Only the user's own config chooses it.
#pragma once

#include <string>
#include <vector>

#include "util/fields.hpp"

namespace canary::llm {

// A program that canary starts for a question has this variable, and its hooks then do nothing.
inline constexpr const char* asking_variable = "CANARY_IS_ASKING";

struct Question {
  std::string system;
  std::string prompt;
  Value schema;

  CANARY_FIELDS(system, prompt, schema)
};

struct Answer {
  Value value;  // It fits the schema, but is as untrusted as any text.
  int64_t tokens = 0;
};

// These are the keys of [model].
struct Model {
  std::string type;
  std::string name;
  std::vector<std::string> command;
  std::string url;
  std::string api_key;
  double timeout = 300;
  int64_t requests_per_day = 200;

  // With no type in the config, it takes this client if that can answer, or else one that is installed.
  static Model of_user(const std::string& client = "");
  std::string describe() const;  // It says where a question goes. It throws if there is no model.

  // It throws an error that says what to do.
  Answer ask(const Question& question) const;

  CANARY_FIELDS(type, name, command, url, api_key, timeout, requests_per_day)
};

}  // namespace canary::llm

// The language model that canary may ask. Only the user's own config chooses it.
#pragma once

#include <stdexcept>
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

// Further questions would fail too, as with no login or at a rate limit.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline int64_t estimate_tokens(std::string_view text) {
  return std::ssize(text) / 4;
}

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
  std::string identity() const { return type + " " + name; }
  std::string describe() const;  // It says where a question goes. It throws if there is no model.

  // It throws an error that says what to do.
  Answer ask(const Question& question) const;

  CANARY_FIELDS(type, name, command, url, api_key, timeout, requests_per_day)
};

}  // namespace canary::llm

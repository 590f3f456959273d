#pragma once

#include <canary/sdk/fields.hpp>
#include <stdexcept>
#include <string>

namespace canary {

// Something is wrong with a file or a plugin, and the user should hear of it.
struct Problem {
  std::string file;  // It is "" if there is no file for the user to look at.
  int line = 1;
  std::string what;      // It also says how to mend it.
  std::string key = {};  // It names what has failed, such as "sinks.desktop".

  std::string meanwhile = {};  // It says what holds until then.

  std::string text() const {
    return (file.empty() ? "" : file + ":" + std::to_string(line) + ": ") + what + meanwhile;
  }

  // Problems with the same identity are one to the user, however they are worded.
  std::string identity() const { return key.empty() ? text() : key; }

  CANARY_FIELDS(file, line, what, key, meanwhile)
};

// It is thrown for a user's file that canary will not change.
struct Refusal : std::runtime_error {
  explicit Refusal(const Problem& why)
      : std::runtime_error(why.text() + ". Nothing was changed."), problem(why) {}
  Problem problem;
};

}  // namespace canary

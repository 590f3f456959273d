// The secrets that a session's detectors have declared, in a form that does not give them away. With these,
// a hook can take a secret off the screen without loading a config or a plugin.
#pragma once

#include <canary/sdk/fields.hpp>
#include <string>
#include <vector>

namespace canary {

class SecretMarks {
 public:
  void add(std::string_view secret);

  // It gives the lines without their secrets. One that has a line to itself, or ends the message, leaves no
  // trace. Inside a sentence it becomes "[secret]".
  std::string hide(std::string_view lines, bool end_the_message) const;

  CANARY_FIELDS(marks_)

 private:
  struct Mark {
    size_t size = 0;
    int64_t print = 0;

    bool operator==(const Mark&) const = default;
    CANARY_FIELDS(size, print)
  };

  size_t size_of_secret_at(std::string_view text) const;

  std::vector<Mark> marks_;  // Old ones stay, because the context may still hold a token that was rotated.
};

}  // namespace canary

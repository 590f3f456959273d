// A program that stays running, while this process writes to it and reads from it.
#pragma once

#include <memory>

#include "os/process.hpp"

namespace canary::os {

class Coprocess {
 public:
  explicit Coprocess(const Command& command);  // It throws if the program cannot be started.
  Coprocess(const Coprocess&) = delete;
  Coprocess& operator=(const Coprocess&) = delete;
  ~Coprocess();

  // It does not wait for the program to read.
  void send(std::string_view bytes);

  // It waits up to `patience`, and appends what the program has printed. It gives false at the output's end.
  bool receive(Exit& printed, Milliseconds patience);

  // It closes the program's input, and kills one that outlasts `patience`. It gives "" for status 0.
  std::string end(Milliseconds patience);

 private:
  struct Native;
  std::unique_ptr<Native> native_;
};

}  // namespace canary::os

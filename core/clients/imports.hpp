// Gathers instruction files, and those that they import. Each file counts once.
#pragma once

#include <functional>
#include <set>

#include "model/event.hpp"

namespace canary {

// What a client makes of one file.
struct Loaded {
  std::string text;                       // The model gets this. It is "" if the client passes the file over.
  std::vector<std::string> imports = {};  // These are whole paths.
};

class InstructionFinder {
 public:
  using Load = std::function<Loaded(const std::string& path, std::string text, int depth)>;

  // A file that has changed since `started` is left out, because the model has not seen it. 0 means now.
  InstructionFinder(int64_t started, int deepest_import)
      : started_(started), deepest_import_(deepest_import) {}

  // It tells whether the file is there and holds anything.
  bool add(const std::string& path, const Load& load, int depth = 0);

  std::vector<Instructions> files;

 private:
  int64_t started_;
  int deepest_import_;
  std::set<std::string> seen_;
};

}  // namespace canary

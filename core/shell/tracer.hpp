// Follows simple commands in the order in which a shell would run them, and lists them in a Line.
#pragma once

#include <map>

#include "shell/arguments.hpp"
#include "shell/shell.hpp"

namespace canary::shell {

// A simple command, as the grammar or the fallback found it.
struct Simple {
  std::vector<Word> words;
  std::vector<Word> assignments;  // Each has the form NAME=value.
  std::vector<Word> outputs;      // Its redirections write to these files.
  std::string input;
  std::string source;
  std::vector<Word> inputs = {};  // Its redirections read from these files.
};

// What earlier commands have set up. A subshell works on a copy.
struct Scope {
  std::string folder = "~+";
  std::string previous_folder;
  std::string pushed_folder;  // Only the top of the stack of `pushd` is kept.
  std::map<std::string, std::string, std::less<>> variables;
  std::vector<Word> exported;  // Each has the form NAME=value.
  std::vector<size_t> passed;  // The shell gets here only if the commands at these positions have passed.
  std::string launcher;
  bool pipefail = false;
  bool errexit = false;
};

// What one line may still cost. Beyond the first two the fallback takes over, and beyond the others it stops.
struct Allowance {
  int64_t steps = 1'000;  // A step is 100 operations of the parser.
  int64_t bytes = 2'000'000;
  int64_t commands = 2'000;
  int64_t copies = 8'000'000;  // These bytes are for the heredocs and paths that the commands hold.
};

class Tracer {
 public:
  // It follows a whole script, by the grammar if it can and by its text otherwise.
  void run_script(std::string_view script, Flow flow);
  void guess_script(std::string_view script, Flow flow);
  // It gives what the command prints if the line tells that, as with `cat <<END`. Otherwise it gives "".
  std::string run(const Simple& simple, Flow flow);

  std::optional<std::string> value_of(std::string_view variable) const;

  Line line;
  Scope scope;
  Allowance allowance;
  bool may_exit_quietly = false;  // It has an `exit 0`.
  int depth = 0;                  // This counts the wrappers and the parts of the syntax that are open.

 private:
  std::string path_of(const Word& word, const std::string& folder) const;
  void assign(const Word& assignment);
  void run_builtin(const Simple& simple, const Arguments& arguments);
  void run_wrapped(const Simple& simple, const Arguments& arguments, Flow flow);
  void run_shell(const Simple& simple, const Arguments& arguments, Flow flow);
  void run_find(const Simple& simple, Flow flow);
  void run_xargs(Simple inner, const Arguments& arguments, size_t start, Flow flow);
  void run_parallel(const Simple& simple, const Arguments& arguments, Flow flow);
};

// Real commands stay far below this, and it keeps the stack small.
constexpr int deepest = 40;
// A loop is followed for this many of its words.
constexpr size_t most_rounds = 32;

}  // namespace canary::shell

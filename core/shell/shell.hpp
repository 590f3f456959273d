// Tells what a Bash command line runs, and which files it changes. It runs nothing and reads no file.
#pragma once

#include <memory>
#include <optional>

#include "shell/arguments.hpp"
#include "util/value.hpp"

namespace canary::shell {

// How a command is joined to the rest of its line.
struct Flow {
  bool piped = false;
  bool background = false;
  int hidings = 0;            // This many parts of the syntax around it keep its exit status to themselves.
  bool has_fallback = false;  // A `||` comes after it.
  bool silenced = false;      // Some of its output goes to /dev/null.

  bool status_hidden() const { return hidings > 0; }
};

// One program that a line runs. sdk/parsed.hpp describes each member.
// Its paths start with "/", with "~" for the home folder, or with "~+" for the line's first folder.
struct Command {
  std::string program;
  std::vector<std::string> arguments;
  Arguments sorted;
  std::vector<std::string> variables;
  std::string source;
  std::string input;
  std::string folder;  // It is empty if it is unknown.
  bool wrapper = false;
  std::string launcher;
  Flow flow;
  std::vector<size_t> after_passing;
  std::vector<std::string> written;
  std::vector<std::string> removed;
  std::vector<std::string> read;
};

struct Line {
  std::vector<Command> commands;
  std::vector<size_t> passed_at_end;  // The commands at these positions have passed if the line has.
  bool guessed = false;    // The grammar failed on some of it, and that part was only split into words.
  bool too_large = false;  // Some of it was not followed at all.
};

// Where a line starts. Without a folder, relative paths stay relative. Without a home, "~" stays.
struct Start {
  std::string folder;
  std::string home;
};

// Several plugins ask about the same line in a row, so the latest few results are kept.
std::shared_ptr<const Line> parse(std::string_view line);

// It gives a path of a Command in its usual form.
std::string resolve(std::string_view path, const Start& start);

// These give the keys that docs/parsing.md lists.
Value describe(const Line& line, const Start& start);
Value describe(const Line& line, size_t position, const Start& start);

// The functions below do not parse a line in whose text no word of interest occurs.

// It gives the positions of the commands that fit a pattern such as "git push --force".
// It throws if the pattern is not one command.
std::vector<size_t> find_commands(std::string_view line, std::string_view pattern);

bool fits(const Command& command, std::string_view pattern);

// It gives each path that the line plainly writes or removes, once.
std::vector<std::string> changed_paths(std::string_view line, const Start& start);

// It tells whether a command may change files that it does not name, as `git stash pop` and formatters do.
bool rewrites_tree(const Command& command);

void use_own_wrappers(const std::vector<std::string>& commands);

bool uses_network(std::string_view line);

bool is_too_large(std::string_view line);

// It gives each program with its subcommand, and "…" in place of all else, as in "git push …".
std::string outline(std::string_view line);

}  // namespace canary::shell

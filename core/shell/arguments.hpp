// Sorts the words of a command into options and operands, as the program itself would.
#pragma once

#include <span>

#include "shell/programs.hpp"
#include "shell/words.hpp"

namespace canary::shell {

struct Option {
  std::string name;  // It is in its usual spelling, so `git push -uf` has --set-upstream and --force.
  Word value;
  size_t position;  // This is the index of the word that it came from.
};

struct Operand {
  Word word;
  size_t position;
  // It follows an option that canary does not know, so it may be that option's value.
  bool may_be_value = false;
  // It is such a value for sure, as in --name=value.
  bool attached = false;
};

struct Arguments {
  std::string program;  // This is its usual name, so "sed" for gsed.
  std::string command;  // This is the program, and then its first operand, which may be a subcommand.
  std::vector<Option> options;
  std::vector<Operand> operands;
  size_t end_of_options = std::string::npos;  // This is the index of the word "--".

  // It gives the last option of this name among the first `words` words, or null.
  const Option* option(std::string_view name, size_t words = std::string::npos) const;
  // It gives the subcommand's row of the table if that has an effect, and else the program's.
  const Program& row() const;
  // It gives the operands that are words of their own, without such a subcommand.
  std::vector<Operand> own_operands() const;
};

// The first word is the program.
Arguments sort_arguments(std::span<const Word> words);

}  // namespace canary::shell

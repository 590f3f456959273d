// A pattern is a program, and then the subcommands and options that a command must all have.
#pragma once

#include "shell/arguments.hpp"
#include "shell/shell.hpp"

namespace canary::shell {

// It says why this text would never fit the commands that it is meant for, or gives "".
std::string problem_with_pattern(std::string_view text);

class Pattern {
 public:
  // It throws if the text is not exactly one command.
  explicit Pattern(std::string_view text);

  bool fits(const Command& command) const;
  // It is false only if the line lacks a word that every fitting command has.
  bool may_fit(std::string_view line) const;

 private:
  bool has_operands(const Arguments& given, std::span<const Operand> wanted) const;

  Arguments wanted_;
  std::vector<Operand> other_way_;  // `npm test` is also `npm run test`.
  std::vector<Word> variables_;
  // A line must mention one name from each of these lists.
  std::vector<std::string> needed_names_;
};

}  // namespace canary::shell

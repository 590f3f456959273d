// What canary knows about common programs. config/tables/programs.toml has the rows, and says what they mean.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace canary::shell {

struct Role {
  std::string_view id;
  std::string_view programs;
};

struct Program {
  std::string_view names;
  std::string_view aliases = {};
  std::string_view with_value = {};
  std::string_view with_suffix = {};
  std::string_view long_options = {};
  std::string_view spellings = {};
  std::string_view scripts = {};
  std::string_view own_commands = {};
  std::string_view implied = {};
  std::string_view script_option = {};
  std::string_view effect = {};
  std::string_view effect_option = {};
  size_t own_operands = 0;
};

#include <tables/programs.inc>

// It gives the list for is_among(). A misspelt role does not compile.
consteval std::string_view role(std::string_view id) {
  return std::ranges::find(role_table, id, &Role::id)->programs;
}

// The name is a program, or a program and its subcommand. It gives an empty row for an unknown one.
const Program& program_named(std::string_view name);

// These commands of the user's wrap the command after them. They replace any that were given before.
// It tells whether that has changed anything.
bool replace_own_wrappers(const std::vector<std::string>& commands);

}  // namespace canary::shell

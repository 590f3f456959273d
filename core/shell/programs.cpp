#include "shell/programs.hpp"

#include <canary/sdk/words.hpp>
#include <unordered_map>
#include <utility>

namespace canary::shell {

namespace {

std::vector<std::string> own_wrappers;

}  // namespace

bool replace_own_wrappers(const std::vector<std::string>& commands) {
  return std::exchange(own_wrappers, commands) != commands;
}

const Program& program_named(std::string_view name) {
  static constexpr Program wrapper{.names = "", .effect = "wraps"};
  if (std::ranges::count(own_wrappers, name) > 0) return wrapper;
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Program*> all;
    for (const Program& row : program_table) {
      for (const std::string_view each : text::split(row.names, ",")) all.emplace(text::trim(each), &row);
      for (const std::string_view alias : text::split(row.aliases)) all.emplace(alias, &row);
    }
    return all;
  }();
  static constexpr Program unknown{""};
  const auto found = by_name.find(name);
  return found == by_name.end() ? unknown : *found->second;
}

}  // namespace canary::shell

#include "clients/claude/slash_command.hpp"

#include "config/paths.hpp"
#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

// Every release's hooks/commands/canary.md has these words.
constexpr std::string_view signature = "canary's hook carries this command out";

std::string folder_of(const std::string& project) {
  return project.empty() ? paths::home() : project + "/.claude";
}

}  // namespace

std::string slash_command_path(const std::string& project) {
  return folder_of(project) + "/commands/canary.md";
}

bool has_other_canary_command(const std::string& project) {
  return std::ranges::any_of(std::array{std::string(), project}, [](const std::string& scope) {
    const auto command = os::read_file(slash_command_path(scope), os::megabyte);
    return (command && !text::contains(*command, signature)) ||
           os::file_info(folder_of(scope) + "/skills/canary/SKILL.md");
  });
}

}  // namespace canary::claude

#include "clients/claude/settings.hpp"

#include <algorithm>

#include "clients/files.hpp"
#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "config/read_text.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

bool holds_agents_file(const std::string& folder, int depth) {
  if (os::file_info(folder + "/AGENTS.md") || os::file_info(folder + "/.claude/AGENTS.md")) return true;
  return depth > 0 && std::ranges::any_of(os::list_folder(folder), [&](const std::string& path) {
           const std::string name = os::name_of(path);
           return !name.starts_with('.') && name != "node_modules" && holds_agents_file(path, depth - 1);
         });
}

}  // namespace

std::vector<std::string> settings_files(const std::string& project) {
  std::vector<std::string> files{paths::home() + "/settings.json"};
  if (project.empty()) return files;
  files.push_back(project + "/.claude/settings.json");
  files.push_back(project + "/.claude/settings.local.json");
  // Most sessions start at the root of a repository, and one look shows that.
  if (os::file_info(project + "/.git/HEAD")) return files;
  if (const std::string root = repository_of(project); root != project)
    files.push_back(root + "/.claude/settings.local.json");
  return files;
}

Value read_settings(const std::string& file) {
  return parse_json(text_if_readable(file)).value_or(Value());
}

Value effective_settings(const std::string& project) {
  Value merged;
  for (const auto& file : settings_files(project)) {
    for (const auto& [key, value] : read_settings(file)) {
      if (key == "env" || key == "enabledPlugins") {
        for (const auto& [name, member] : value) merged.field(key).field(name) = member;
      } else if (key == "hooks") {
        for (const auto& [event, groups] : value) {
          for (const auto& [_, group] : groups) merged.field(key).field(event).push(group);
        }
      } else {
        merged.field(key) = value;
      }
    }
  }
  return merged;
}

bool is_set(const char* variable) {
  const std::string value = os::variable(variable);
  return !value.empty() && value != "0" && value != "false";
}

bool pays_by_token() {
  constexpr std::array signs{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_USE_BEDROCK",
                             "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"};
  return std::ranges::any_of(signs, is_set);
}

bool has_agents_file(const std::string& project) {
  for (std::string folder = project; !pathname::is_top(folder); folder = os::parent_of(folder)) {
    if (holds_agents_file(folder, 0)) return true;
  }
  return holds_agents_file(project, 4);
}

}  // namespace canary::claude

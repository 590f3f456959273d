#include "config/paths.hpp"

#include "config/program.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace canary::paths {

std::string home() {
  const std::string chosen = os::path_variable("CLAUDE_CONFIG_DIR");
  return chosen.empty() ? os::home_folder() + "/.claude" : chosen;
}

std::string data() {
  return data(home());
}

std::string data(const std::string& home) {
  return home + "/canary";
}

std::string config() {
  const std::string chosen = os::path_variable("CANARY_CONFIG");
  return chosen.empty() ? home() + "/canary.toml" : chosen;
}

std::string project(const std::string& fallback) {
  const std::string root = os::path_variable("CLAUDE_PROJECT_DIR");
  return os::real_path(root.empty() ? fallback : root);
}

void forget_project() {
  os::unset_variable("CLAUDE_PROJECT_DIR");
}

std::string project_config(const std::string& project) {
  return project + "/.claude/canary.toml";
}

std::string log() {
  return data() + "/canary.log";
}

std::string user_languages() {
  return data() + "/lang";
}

std::string sessions() {
  return data() + "/sessions";
}

std::string answers() {
  return data() + "/answers";
}

std::string handoffs() {
  return data() + "/handoffs";
}

std::string running_hooks() {
  return data() + "/running";
}

std::string last_good_configs() {
  return data() + "/last-good";
}

std::string backups() {
  return data() + "/backups";
}

std::string packs() {
  return data() + "/packs";
}

std::string user_plugins() {
  return data() + "/plugins";
}

std::string bundled_plugins(const std::string& program_folder) {
  return program_folder + "/lib/canary";
}

std::string bundled_plugins() {
  return bundled_plugins(program::folder());
}

std::string bundled_plugins_problem() {
  if (os::file_info(bundled_plugins())) return "";
  return "canary's plugins are not at " + bundled_plugins() +
         "; keep the program's bin and lib folders together, and link to it";
}

std::vector<std::string> plugin_folders() {
  std::vector<std::string> folders{user_plugins(), bundled_plugins()};
  // Plugins that others installed under the same prefix outlast every version.
  if (const std::string prefix = program::copied_under(); !prefix.empty())
    folders.push_back(bundled_plugins(prefix));
  // A relative one would load whatever the current project ships.
  if (const std::string own = os::path_variable("CANARY_PLUGIN_PATH"); pathname::is_absolute(own))
    folders.insert(folders.begin(), own);
  return folders;
}

}  // namespace canary::paths
